# expect: spec.taskManager.resource.memory: is required
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: no-memory
spec:
  image: flink:2.2
  flinkVersion: v2_2
  jobManager:
    resource:
      memory: 1g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
