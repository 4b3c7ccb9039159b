# expect: spec.flinkConfiguration[execution.checkpointing.interval]
# expect: is not a duration
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: duration-unparsable
spec:
  image: flink:2.2
  flinkVersion: v2_2
  flinkConfiguration:
    execution.checkpointing.interval: 1.5 min
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
