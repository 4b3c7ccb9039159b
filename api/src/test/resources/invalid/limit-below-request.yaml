# expect: limit-factor
# expect: from 1
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: limit-below-request
spec:
  image: flink:2.2
  flinkVersion: v2_2
  flinkConfiguration:
    kubernetes.taskmanager.cpu.limit-factor: 0.5
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
