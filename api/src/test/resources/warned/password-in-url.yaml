# expect: spec.flinkConfiguration[orders.database]
# expect: looks like a password
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: password-in-url
spec:
  image: flink:2.2
  flinkVersion: v2_2
  flinkConfiguration:
    orders.database: postgres://orders:hunter2@db/orders
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
