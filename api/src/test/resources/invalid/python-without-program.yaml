# expect: spec.job.python
# expect: file or module
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: python-without-program
spec:
  image: flink:2.2
  flinkVersion: v2_2
  jobManager: {resource: {memory: 1g}}
  taskManager: {resource: {memory: 2g}}
  job: {python: {interpreter: python3}}
