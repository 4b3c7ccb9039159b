# expect: spec.flinkConfiguration: must be a map
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: configuration-as-text
spec:
  image: flink:2.2
  flinkVersion: v2_2
  flinkConfiguration: 's3.secret-key: hunter2'
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
