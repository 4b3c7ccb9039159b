# A stateful job on Flink 2.2, sized for a small one-node cluster. Change anything, such as the
# label in args, and apply it again: the new version carries on from the old one's state.
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: ledger
spec:
  image: ledger-job:2.2
  flinkVersion: v2_2
  serviceAccount: default # Flink's pods need no access to Kubernetes
  flinkConfiguration:
    execution.checkpointing.interval: 1s
    execution.checkpointing.dir: file:///flink-data/ledger/checkpoints
    execution.checkpointing.savepoint-dir: file:///flink-data/ledger/savepoints
    taskmanager.numberOfTaskSlots: "2"
    # For a node with few cores: ask for little, allow a burst, and start the JVMs cheaply.
    kubernetes.jobmanager.cpu.limit-factor: "20"
    kubernetes.taskmanager.cpu.limit-factor: "20"
    env.java.opts.all: -XX:TieredStopAtLevel=1 -XX:+UseSerialGC
  jobManager:
    resource: {cpu: 0.1, memory: 1024m}
  taskManager:
    resource: {cpu: 0.1, memory: 1024m}
  job:
    jarURI: local:///opt/flink/usrlib/ledger-job.jar
    args: [--label, v1, --output, /flink-data/ledger/output]
    parallelism: 2
    upgradeMode: savepoint
  # Every pod must see the same storage. On one node a host path will do; on more, use an object
  # store or a ReadWriteMany volume.
  podTemplate:
    spec:
      initContainers:
        - name: open-storage # the kubelet creates a host path for root alone
          image: ledger-job:2.2
          command: [chmod, "1777", /flink-data]
          securityContext: {runAsUser: 0}
          volumeMounts:
            - {name: data, mountPath: /flink-data}
      containers:
        - name: flink-main-container
          volumeMounts:
            - {name: data, mountPath: /flink-data}
      volumes:
        - name: data
          hostPath: {path: /var/lib/flink-data, type: DirectoryOrCreate}
