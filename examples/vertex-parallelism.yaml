# One vertex, the one with the uid "totals", runs wider than the rest, and the cluster is sized for it.
# Change the image and flinkVersion to run it on any Flink from 1.18 to 2.2.
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: vertex-parallelism
spec:
  image: ledger-job:2.2
  flinkVersion: v2_2
  serviceAccount: default
  flinkConfiguration:
    pipeline.jobvertex-parallelism-overrides: 8eeed16b661251f13cfc6a3c5e75c420:3
    execution.checkpointing.interval: 1s
    execution.checkpointing.dir: file:///flink-data/vertex-parallelism/checkpoints
    execution.checkpointing.savepoint-dir: file:///flink-data/vertex-parallelism/savepoints
    taskmanager.numberOfTaskSlots: "2"
    kubernetes.jobmanager.cpu.limit-factor: "20"
    kubernetes.taskmanager.cpu.limit-factor: "20"
    env.java.opts.all: -XX:TieredStopAtLevel=1 -XX:+UseSerialGC
  jobManager:
    resource: {cpu: 0.1, memory: 1024m}
  taskManager:
    resource: {cpu: 0.1, memory: 1024m}
  job:
    jarURI: local:///opt/flink/usrlib/ledger-job.jar
    args: [--label, v1, --output, /flink-data/vertex-parallelism/output]
    parallelism: 1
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
