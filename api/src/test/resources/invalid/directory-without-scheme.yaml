# expect: spec.flinkConfiguration[state.checkpoints.dir]
# expect: scheme
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: directory-without-scheme
spec:
  image: flink:2.2
  flinkVersion: v2_2
  flinkConfiguration:
    state.checkpoints.dir: /state/checkpoints
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
