# expect: spec.taskManager.resources.request
# expect: did you mean requests
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: resources-misspelt
spec:
  image: flink:2.2
  flinkVersion: v2_2
  jobManager: {resource: {memory: 1g}}
  taskManager: {resources: {request: {memory: 4Gi}}}
  job: {jarURI: local:///job.jar}
