# expect: spec.flinkConfiguration[taskmanager.rpc.port]
# expect: one port
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: port-range
spec:
  image: flink:2.2
  flinkVersion: v2_2
  flinkConfiguration:
    taskmanager.rpc.port: 50100-50200
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
