# expect: is local to each pod
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: state-in-an-empty-dir
spec:
  image: flink:2.2
  flinkVersion: v2_2
  flinkConfiguration:
    execution.checkpointing.dir: file:///state/checkpoints
  podTemplate:
    spec:
      containers:
        - name: flink-main-container
          volumeMounts:
            - name: state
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
