# expect: spec.flinkConfiguration[taskmanager.memory.network.max]
# expect: is not a memory size
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: size-unparsable
spec:
  image: flink:2.2
  flinkVersion: v2_2
  flinkConfiguration:
    taskmanager.memory.network.max: lots
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
