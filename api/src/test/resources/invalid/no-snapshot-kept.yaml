# expect: history.max.count
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: no-snapshot-kept
spec:
  image: flink:2.2
  flinkVersion: v2_2
  jobManager: {resource: {memory: 1g}}
  taskManager: {resource: {memory: 2g}}
  flinkConfiguration: {kubernetes.operator.savepoint.history.max.count: 0}
  job: {jarURI: /job.jar}
