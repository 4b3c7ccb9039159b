# expect: spec.mode
# expect: starts the TaskManagers itself
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: mode-native
spec:
  image: flink:2.2
  flinkVersion: v2_2
  jobManager: {resource: {memory: 1g}}
  taskManager: {resource: {memory: 2g}}
  job: {jarURI: local:///job.jar}
  mode: native
