# expect: spec.flinkVersion = "v1_14": is not supported
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: flink-version-old
spec:
  image: flink:2.2
  flinkVersion: v1_14
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
