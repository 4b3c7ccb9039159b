# expect: labels under flink.baton.dev/
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: pod-reserved-label
spec:
  image: flink:2.2
  flinkVersion: v2_2
  podTemplate:
    metadata:
      labels:
        flink.baton.dev/cluster: '1'
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
