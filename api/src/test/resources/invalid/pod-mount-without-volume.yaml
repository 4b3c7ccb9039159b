# expect: names no volume
# expect: did you mean state?
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: pod-mount-without-volume
spec:
  image: flink:2.2
  flinkVersion: v2_2
  podTemplate:
    spec:
      containers:
        - name: flink-main-container
          volumeMounts:
            - name: stat
              mountPath: /state
      volumes:
        - name: state
          emptyDir: {}
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
