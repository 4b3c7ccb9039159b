# expect: high availability is not supported
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: high-availability
spec:
  image: flink:2.2
  flinkVersion: v2_2
  flinkConfiguration:
    high-availability: kubernetes
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
