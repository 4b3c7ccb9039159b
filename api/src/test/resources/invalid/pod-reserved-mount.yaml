# expect: mountPath
# expect: /opt/baton
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: pod-reserved-mount
spec:
  image: flink:2.2
  flinkVersion: v2_2
  podTemplate:
    spec:
      containers:
        - name: flink-main-container
          volumeMounts:
            - name: files
              mountPath: /opt/flink/../baton/conf
      volumes:
        - name: files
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
