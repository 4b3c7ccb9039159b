# expect: is used twice
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: pod-container-twice
spec:
  image: flink:2.2
  flinkVersion: v2_2
  podTemplate:
    spec:
      containers:
        - name: proxy
          image: proxy
        - name: proxy
          image: proxy
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
