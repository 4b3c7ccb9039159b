# expect: has both value and valueFrom
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: pod-env-value-and-source
spec:
  image: flink:2.2
  flinkVersion: v2_2
  podTemplate:
    spec:
      containers:
        - name: flink-main-container
          env:
            - name: PASSWORD
              value: hunter2
              valueFrom:
                secretKeyRef:
                  name: a
                  key: b
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
