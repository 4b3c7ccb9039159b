# expect: keep at least 1
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: no-checkpoint-retained
spec:
  image: flink:2.2
  flinkVersion: v2_2
  flinkConfiguration:
    state.checkpoints.num-retained: 0
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
