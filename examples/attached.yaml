# A streaming program that waits on execute(), as an Apache Beam pipeline does, and goes on after it.
# It names no jar: its class is on Flink's class path.
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: attached
spec:
  image: flink:2.2
  flinkVersion: v2_2
  serviceAccount: default
  flinkConfiguration:
    execution.checkpointing.interval: 1s
    execution.checkpointing.dir: file:///flink-data/attached/checkpoints
    execution.checkpointing.savepoint-dir: file:///flink-data/attached/savepoints
    taskmanager.numberOfTaskSlots: "2"
    kubernetes.jobmanager.cpu.limit-factor: "20"
    kubernetes.taskmanager.cpu.limit-factor: "20"
    env.java.opts.all: -XX:TieredStopAtLevel=1 -XX:+UseSerialGC
  submitter: {keepAlive: true}
  jobManager:
    resource: {cpu: 0.1, memory: 1024m}
  taskManager:
    resource: {cpu: 0.1, memory: 1024m}
  job:
    entryClass: dev.baton.examples.ledger.ClosingBalanceJob
    args: [--output, /flink-data/attached/balance.txt]
    upgradeMode: stateless
  podTemplate:
    spec:
      initContainers:
        - name: open-storage
          image: flink:2.2
          command: [chmod, "1777", /flink-data]
          securityContext: {runAsUser: 0}
          volumeMounts: [{name: data, mountPath: /flink-data}]
        - name: install
          image: ledger-job:2.2
          command: [cp, /opt/flink/usrlib/ledger-job.jar, /lib-of-the-job/]
          volumeMounts: [{name: lib, mountPath: /lib-of-the-job}]
      containers:
        - name: flink-main-container
          volumeMounts:
            - {name: data, mountPath: /flink-data}
            - {name: lib, mountPath: /opt/flink/lib/job}
      volumes:
        - name: data
          hostPath: {path: /var/lib/flink-data, type: DirectoryOrCreate}
        - {name: lib, emptyDir: {}}
