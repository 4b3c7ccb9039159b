# expect: spec.jobManager.replicas
# expect: need high availability
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: standby-without-ha
spec:
  image: flink:2.2
  flinkVersion: v2_2
  jobManager: {replicas: 2, resource: {memory: 1g}}
  taskManager: {resource: {memory: 2g}}
  job: {jarURI: local:///job.jar}
