# expect: resources.limits.memory
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: pod-resources-ignored
spec:
  image: flink:2.2
  flinkVersion: v2_2
  podTemplate:
    spec:
      containers:
        - name: flink-main-container
          resources:
            limits:
              memory: 4Gi
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
