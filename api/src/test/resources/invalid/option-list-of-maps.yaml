# expect: a list may hold only
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: option-list-of-maps
spec:
  image: flink:2.2
  flinkVersion: v2_2
  flinkConfiguration:
    pipeline.global-job-parameters:
      - a: b
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
