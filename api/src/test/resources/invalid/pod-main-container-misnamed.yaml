# expect: did you mean the name flink-main-container?
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: pod-main-container-misnamed
spec:
  image: flink:2.2
  flinkVersion: v2_2
  podTemplate:
    spec:
      containers:
        - name: flink
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
