# expect: spec.taskManager.resource.memory
# expect: Flink cannot start
# expect: at least 982m
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: memory-too-small-for-task-manager
spec:
  image: flink:2.2
  flinkVersion: v2_2
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 512m
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
