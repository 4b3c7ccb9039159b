# expect: spec.image: is required
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: no-image
spec:
  flinkVersion: v2_2
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
