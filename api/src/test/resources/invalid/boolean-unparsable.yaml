# expect: use true or false
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: boolean-unparsable
spec:
  image: flink:2.2
  flinkVersion: v2_2
  flinkConfiguration:
    kubernetes.operator.deployment.rollback.enabled: enabled
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
