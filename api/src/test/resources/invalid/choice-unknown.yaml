# expect: use one of EXACTLY_ONCE, AT_LEAST_ONCE
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: choice-unknown
spec:
  image: flink:2.2
  flinkVersion: v2_2
  flinkConfiguration:
    execution.checkpointing.mode: exactly-once
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
