# expect: spec.job.parallelism
# expect: pipeline.max-parallelism (8)
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: parallelism-above-maximum
spec:
  image: flink:2.2
  flinkVersion: v2_2
  flinkConfiguration:
    pipeline.max-parallelism: 8
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
    parallelism: 9
