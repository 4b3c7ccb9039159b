# expect: spec.job.resumeFromStorage
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: resume-without-directory
spec:
  image: flink:2.2
  flinkVersion: v2_2
  jobManager: {resource: {memory: 1g}}
  taskManager: {resource: {memory: 2g}}
  job: {jarURI: /job.jar, resumeFromStorage: true}
