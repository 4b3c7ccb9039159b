# expect: is not a valid label
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: pod-label-malformed
spec:
  image: flink:2.2
  flinkVersion: v2_2
  podTemplate:
    metadata:
      labels:
        team: data platform
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
