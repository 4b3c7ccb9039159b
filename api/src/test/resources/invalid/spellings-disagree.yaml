# expect: disagrees with
# expect: execution.checkpointing.dir
# expect: state.checkpoints.dir
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: spellings-disagree
spec:
  image: flink:2.2
  flinkVersion: v2_2
  flinkConfiguration:
    execution.checkpointing.dir: s3://bucket/a
    state.checkpoints.dir: s3://bucket/b
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
