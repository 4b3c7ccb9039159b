# expect: spec.taskManager.resource.memory
# expect: is not a memory size
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: memory-unparsable
spec:
  image: flink:2.2
  flinkVersion: v2_2
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2 gigs
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
