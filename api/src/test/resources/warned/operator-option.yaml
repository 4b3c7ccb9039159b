# expect: snapshot.resource.enabled
# expect: has no effect
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: operator-option
spec:
  image: flink:2.2
  flinkVersion: v2_2
  flinkConfiguration:
    kubernetes.operator.snapshot.resource.enabled: false
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
