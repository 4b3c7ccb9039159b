# A job that is rescaled in place: kubectl scale batondep/scaling --replicas=2
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: scaling
spec:
  image: ledger-job:2.2
  flinkVersion: v2_2
  serviceAccount: default
  flinkConfiguration:
    jobmanager.scheduler: adaptive
    jobmanager.adaptive-scheduler.scaling-interval.min: 1s
    execution.checkpointing.interval: 1s
    execution.checkpointing.dir: file:///flink-data/scaling/checkpoints
    execution.checkpointing.savepoint-dir: file:///flink-data/scaling/savepoints
    taskmanager.numberOfTaskSlots: "2"
    kubernetes.jobmanager.cpu.limit-factor: "20"
    kubernetes.taskmanager.cpu.limit-factor: "20"
    env.java.opts.all: -XX:TieredStopAtLevel=1 -XX:+UseSerialGC
  jobManager:
    resource: {cpu: 0.1, memory: 1024m}
  taskManager:
    replicas: 1
    resource: {cpu: 0.1, memory: 1024m}
  job:
    jarURI: local:///opt/flink/usrlib/ledger-job.jar
    args: [--label, v1, --output, /flink-data/scaling/output]
    upgradeMode: savepoint
  podTemplate:
    spec:
      initContainers:
        - name: open-storage
          image: ledger-job:2.2
          command: [chmod, "1777", /flink-data]
          securityContext: {runAsUser: 0}
          volumeMounts: [{name: data, mountPath: /flink-data}]
      containers:
        - name: flink-main-container
          volumeMounts:
            - {name: data, mountPath: /flink-data}
      volumes:
        - name: data
          hostPath: {path: /var/lib/flink-data, type: DirectoryOrCreate}
