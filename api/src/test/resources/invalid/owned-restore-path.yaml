# expect: spec.flinkConfiguration[execution.savepoint.path]
# expect: Baton owns this option
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: owned-restore-path
spec:
  image: flink:2.2
  flinkVersion: v2_2
  flinkConfiguration:
    execution.savepoint.path: s3://bucket/savepoint-1
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
