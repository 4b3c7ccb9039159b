# expect: spec.flinkConfiguration[execution.checkpointing.dir]
# expect: is local to each pod
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: state-in-the-container
spec:
  image: flink:2.2
  flinkVersion: v2_2
  flinkConfiguration:
    execution.checkpointing.dir: file:///tmp/checkpoints
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
