# expect: spec.flinkConfiguration[execution.checkpointing.dir]
# expect: add a directory
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: directory-is-bucket-root
spec:
  image: flink:2.2
  flinkVersion: v2_2
  flinkConfiguration:
    execution.checkpointing.dir: s3://bucket
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
