# expect: spec.podDisruptionBudget.maxUnavailable
# expect: drained
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: budget-of-zero
spec:
  image: flink:2.2
  flinkVersion: v2_2
  jobManager: {resource: {memory: 1g}}
  taskManager: {resource: {memory: 2g}}
  job: {jarURI: local:///job.jar}
  podDisruptionBudget: {maxUnavailable: 0}
