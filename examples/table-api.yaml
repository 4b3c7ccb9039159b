# A job in the Table API.
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: table-api
spec:
  image: ledger-job:2.2
  flinkVersion: v2_2
  serviceAccount: default
  flinkConfiguration:
    execution.checkpointing.interval: 1s
    execution.checkpointing.dir: file:///flink-data/table-api/checkpoints
    execution.checkpointing.savepoint-dir: file:///flink-data/table-api/savepoints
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
    entryClass: dev.baton.examples.ledger.TableLedgerJob
    args: [--label, v1, --output, /flink-data/table-api/output]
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
