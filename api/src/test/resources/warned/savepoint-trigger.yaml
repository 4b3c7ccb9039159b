# expect: spec.job.savepointTriggerNonce
# expect: needs a savepoint directory
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: savepoint-trigger
spec:
  image: flink:2.2
  flinkVersion: v2_2
  jobManager: {resource: {memory: 1g}}
  taskManager: {resource: {memory: 2g}}
  job: {jarURI: /job.jar, savepointTriggerNonce: 1}
