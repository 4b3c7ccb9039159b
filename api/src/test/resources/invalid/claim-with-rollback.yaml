# expect: claim-mode
# expect: rollback
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: claim-with-rollback
spec:
  image: flink:2.2
  flinkVersion: v2_2
  flinkConfiguration:
    kubernetes.operator.deployment.rollback.enabled: true
    execution.state-recovery.claim-mode: CLAIM
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
