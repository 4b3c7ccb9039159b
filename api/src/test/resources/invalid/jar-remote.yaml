# expect: spec.job.jarURI
# expect: downloads nothing
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: jar-remote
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
    jarURI: https://ci:hunter2@example.com/job.jar?token=hunter2
    upgradeMode: stateless
