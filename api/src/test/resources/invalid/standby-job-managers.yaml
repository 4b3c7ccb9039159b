# expect: spec.jobManager.replicas
# expect: use 1
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: standby-job-managers
spec:
  image: flink:2.2
  flinkVersion: v2_2
  jobManager:
    resource:
      memory: 1g
    replicas: 2
  taskManager:
    resource:
      memory: 2g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
