# expect: spec.flinkConfiguration[$internal.pipeline.job-id]
# expect: Baton owns this option
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: owned-job-id
spec:
  image: flink:2.2
  flinkVersion: v2_2
  flinkConfiguration:
    $internal.pipeline.job-id: ffffffffffffffffffffffffffffffff
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
