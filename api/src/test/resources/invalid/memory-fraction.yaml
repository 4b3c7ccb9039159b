# expect: taskmanager.memory.managed.fraction must be at least 0 and below 1
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: memory-fraction
spec:
  image: flink:2.2
  flinkVersion: v2_2
  flinkConfiguration:
    taskmanager.memory.managed.fraction: 40
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
