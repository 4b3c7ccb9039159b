# expect: spec.flinkConfiguration[state.checkpoints.create-subdir]
# expect: Baton owns this option
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: owned-subdirectory
spec:
  image: flink:2.2
  flinkVersion: v2_2
  flinkConfiguration:
    state.checkpoints.create-subdir: false
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
