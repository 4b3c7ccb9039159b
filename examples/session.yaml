# A session cluster with two jobs. It has as many TaskManagers as they need. One jar is in the image,
# and one comes from jar-server.yaml.
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: session
spec:
  image: ledger-job:2.2
  flinkVersion: v2_2
  serviceAccount: default
  flinkConfiguration:
    execution.checkpointing.interval: 1s
    execution.checkpointing.dir: file:///flink-data/session/checkpoints
    execution.checkpointing.savepoint-dir: file:///flink-data/session/savepoints
    taskmanager.numberOfTaskSlots: "2"
    kubernetes.jobmanager.cpu.limit-factor: "20"
    kubernetes.taskmanager.cpu.limit-factor: "20"
    env.java.opts.all: -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Djavax.net.ssl.trustStore=/certificates/truststore.jks
  jobManager:
    resource: {cpu: 0.1, memory: 1024m}
  taskManager:
    resource: {cpu: 0.1, memory: 1024m}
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
            - {name: certificates, mountPath: /certificates}
      volumes:
        - name: data
          hostPath: {path: /var/lib/flink-data, type: DirectoryOrCreate}
        - name: certificates
          secret: {secretName: example-certificates}
---
apiVersion: flink.baton.dev/v1beta1
kind: FlinkSessionJob
metadata:
  name: orders
spec:
  deploymentName: session
  flinkConfiguration:
    execution.checkpointing.dir: file:///flink-data/orders/checkpoints
  job:
    jarURI: local:///opt/flink/usrlib/ledger-job.jar
    args: [--label, v1, --output, /flink-data/orders/output]
    parallelism: 2
    upgradeMode: savepoint
---
apiVersion: flink.baton.dev/v1beta1
kind: FlinkSessionJob
metadata:
  name: refunds
spec:
  deploymentName: session
  flinkConfiguration:
    execution.checkpointing.dir: file:///flink-data/refunds/checkpoints
  job:
    jarURI: https://jars:8443/ledger-job.jar
    args: [--label, v1, --output, /flink-data/refunds/output]
    parallelism: 2
    upgradeMode: savepoint
