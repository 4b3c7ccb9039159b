# expect: lets Flink delete the snapshot
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: claim-without-rollback
spec:
  image: flink:2.2
  flinkVersion: v2_2
  flinkConfiguration:
    execution.state-recovery.claim-mode: CLAIM
    kubernetes.operator.deployment.rollback.enabled: false
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
