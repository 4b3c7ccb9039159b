# expect: is not a duration
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: duration-iso-on-flink-1
spec:
  image: flink:1.20
  flinkVersion: v1_20
  flinkConfiguration:
    execution.checkpointing.interval: PT1M
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
