# A jar that is in no image. The submitter fetches it while the old version runs. Any of Flink's
# file systems, such as s3://, works alike. Apply jar-server.yaml first.
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: remote-jar
spec:
  image: flink:2.2
  flinkVersion: v2_2
  serviceAccount: default
  flinkConfiguration:
    execution.checkpointing.interval: 1s
    execution.checkpointing.dir: file:///flink-data/remote-jar/checkpoints
    execution.checkpointing.savepoint-dir: file:///flink-data/remote-jar/savepoints
    taskmanager.numberOfTaskSlots: "2"
    kubernetes.jobmanager.cpu.limit-factor: "20"
    kubernetes.taskmanager.cpu.limit-factor: "20"
    env.java.opts.all: -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Djavax.net.ssl.trustStore=/certificates/truststore.jks
  jobManager:
    resource: {cpu: 0.1, memory: 1024m}
  taskManager:
    resource: {cpu: 0.1, memory: 1024m}
  job:
    jarURI: https://jars:8443/ledger-job.jar
    args: [--label, v1, --output, /flink-data/remote-jar/output]
    parallelism: 2
    upgradeMode: savepoint
  podTemplate:
    spec:
      initContainers:
        - name: open-storage
          image: flink:2.2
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
