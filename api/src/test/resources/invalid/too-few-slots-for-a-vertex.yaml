# expect: parallelism-overrides
# expect: too few slots
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: too-few-slots-for-a-vertex
spec:
  image: flink:2.2
  flinkVersion: v2_2
  flinkConfiguration:
    pipeline.jobvertex-parallelism-overrides: cbc357ccb763df2852fee8c4fc7d55f2:3
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
    replicas: 2
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
