# expect: did you mean taskmanager.numberOfTaskSlots?
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: near-miss-case
spec:
  image: flink:2.2
  flinkVersion: v2_2
  flinkConfiguration:
    taskmanager.numberoftaskslots: 2
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
