# expect: spec.job.jarURI: is required
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: no-jar-or-class
spec:
  image: flink:2.2
  flinkVersion: v2_2
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
  job:
    upgradeMode: stateless
