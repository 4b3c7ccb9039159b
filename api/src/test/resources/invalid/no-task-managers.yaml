# expect: spec.taskManager.replicas
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: no-task-managers
spec:
  image: flink:2.2
  flinkVersion: v2_2
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
    replicas: 0
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
