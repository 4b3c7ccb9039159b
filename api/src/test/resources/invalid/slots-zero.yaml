# expect: spec.flinkConfiguration[taskmanager.numberOfTaskSlots]
# expect: from 1
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: slots-zero
spec:
  image: flink:2.2
  flinkVersion: v2_2
  flinkConfiguration:
    taskmanager.numberOfTaskSlots: 0
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
