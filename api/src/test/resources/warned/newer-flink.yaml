# expect: is newer than v2_3
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: newer-flink
spec:
  image: flink:2.3
  flinkVersion: v2_4
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
