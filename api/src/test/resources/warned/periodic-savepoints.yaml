# expect: needs a savepoint directory
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: periodic-savepoints
spec:
  image: flink:2.2
  flinkVersion: v2_2
  flinkConfiguration:
    kubernetes.operator.periodic.savepoint.interval: 0 0 3 * * ?
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
