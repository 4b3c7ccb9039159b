# expect: spec.taskManager.resource.cpu
# expect: 500m
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: cpu-unparsable
spec:
  image: flink:2.2
  flinkVersion: v2_2
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
      cpu: two
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
