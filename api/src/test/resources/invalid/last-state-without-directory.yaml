# expect: spec.job.upgradeMode
# expect: execution.checkpointing.dir
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: last-state-without-directory
spec:
  image: flink:2.2
  flinkVersion: v2_2
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: last-state
