# expect: spec.logConfiguration[log4j.properties]
# expect: log4j-console.properties
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: log-file-unknown
spec:
  image: flink:2.2
  flinkVersion: v2_2
  jobManager: {resource: {memory: 1g}}
  taskManager: {resource: {memory: 2g}}
  job: {jarURI: local:///job.jar}
  logConfiguration: {log4j.properties: a}
