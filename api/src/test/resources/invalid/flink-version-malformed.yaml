# expect: spec.flinkVersion
# expect: v1_20
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: flink-version-malformed
spec:
  image: flink:2.2
  flinkVersion: 1.20.1
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
