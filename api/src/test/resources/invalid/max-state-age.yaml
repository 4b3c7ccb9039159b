# expect: spec.job.maxStateAge
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: max-state-age
spec:
  image: flink:2.2
  flinkVersion: v2_2
  jobManager: {resource: {memory: 1g}}
  taskManager: {resource: {memory: 2g}}
  job: {jarURI: /job.jar, maxStateAge: yesterday}
