# expect: spec.job.upgradeMode
# expect: will neither replace nor recover it
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: checkpoints-without-upgrade-mode
spec:
  image: flink:2.2
  flinkVersion: v2_2
  flinkConfiguration:
    execution.checkpointing.interval: 1 min
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
