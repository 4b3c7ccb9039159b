# expect: is replaced by Baton's own value
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: pod-label-replaced
spec:
  image: flink:2.2
  flinkVersion: v2_2
  podTemplate:
    metadata:
      labels:
        app: orders
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
