# expect: spec.job
# expect: session clusters
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: no-job
spec:
  image: flink:2.2
  flinkVersion: v2_2
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
