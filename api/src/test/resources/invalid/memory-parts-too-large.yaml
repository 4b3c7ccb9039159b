# expect: spec.taskManager.resource.memory
# expect: Flink cannot start
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: memory-parts-too-large
spec:
  image: flink:2.2
  flinkVersion: v2_2
  flinkConfiguration:
    taskmanager.memory.managed.size: 3g
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
