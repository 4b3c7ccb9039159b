# expect: did you mean execution.checkpointing.interval?
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: near-miss-option
spec:
  image: flink:2.2
  flinkVersion: v2_2
  flinkConfiguration:
    execution.checkpointing.intreval: 1 min
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
