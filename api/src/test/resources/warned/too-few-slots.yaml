# expect: spec.job.parallelism
# expect: too few slots
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: too-few-slots
spec:
  image: flink:2.2
  flinkVersion: v2_2
  flinkConfiguration:
    taskmanager.numberOfTaskSlots: 2
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
    replicas: 2
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
    parallelism: 5
