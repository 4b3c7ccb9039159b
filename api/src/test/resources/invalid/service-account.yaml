# expect: spec.serviceAccount
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: service-account
spec:
  image: flink:2.2
  flinkVersion: v2_2
  serviceAccount: Flink Jobs
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
