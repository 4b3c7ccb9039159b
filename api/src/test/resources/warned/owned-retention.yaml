# expect: spec.flinkConfiguration[execution.checkpointing.externalized-checkpoint-retention]
# expect: is replaced by Baton's own value
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: owned-retention
spec:
  image: flink:2.2
  flinkVersion: v2_2
  flinkConfiguration:
    execution.checkpointing.externalized-checkpoint-retention: DELETE_ON_CANCELLATION
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
