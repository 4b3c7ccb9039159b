# expect: spec.jobManager.resource.memory
# expect: at least 577m
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: memory-too-small-for-job-manager
spec:
  image: flink:2.2
  flinkVersion: v2_2
  jobManager:
    resource:
      memory: 576m
  taskManager:
    resource:
      memory: 2g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
