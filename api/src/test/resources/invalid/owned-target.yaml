# expect: spec.flinkConfiguration[execution.target]
# expect: Baton owns this option
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: owned-target
spec:
  image: flink:2.2
  flinkVersion: v2_2
  flinkConfiguration:
    execution.target: local
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
