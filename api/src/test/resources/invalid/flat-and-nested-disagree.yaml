# expect: disagrees with taskmanager.numberOfTaskSlots
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: flat-and-nested-disagree
spec:
  image: flink:2.2
  flinkVersion: v2_2
  flinkConfiguration:
    taskmanager.numberOfTaskSlots: 2
    taskmanager:
      numberOfTaskSlots: 4
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
