# expect: is already the port of jobmanager.rpc.port
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: port-taken
spec:
  image: flink:2.2
  flinkVersion: v2_2
  flinkConfiguration:
    rest.port: 6123
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
