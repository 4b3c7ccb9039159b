# expect: is ignored, because spec.taskManager.resource.memory is set
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: process-size-ignored
spec:
  image: flink:2.2
  flinkVersion: v2_2
  flinkConfiguration:
    taskmanager.memory.process.size: 4g
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
