# expect: spec.taskManager.resources.limits.memory
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: resources-limit-below-request
spec:
  image: flink:2.2
  flinkVersion: v2_2
  jobManager: {resource: {memory: 1g}}
  taskManager: {resources: {requests: {memory: 4Gi}, limits: {memory: 2048m}}}
  job: {jarURI: local:///job.jar}
