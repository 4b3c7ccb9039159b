# A job with its state on S3, a schedule, retention, and a savepoint on request.
# On the local cluster, apply examples/s3-server.yaml first.
apiVersion: v1
kind: Secret
metadata:
  name: s3
stringData: {access-key: example-access, secret-key: example-secret}
---
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: s3-ledger
spec:
  image: ledger-job:2.2
  flinkVersion: v2_2
  serviceAccount: default
  flinkConfiguration:
    state.backend.type: rocksdb
    execution.checkpointing.incremental: true
    execution.checkpointing.interval: 2s
    execution.checkpointing.dir: s3://state/s3-ledger/checkpoints
    execution.checkpointing.savepoint-dir: s3://state/s3-ledger/savepoints
    s3.endpoint: http://s3:9000
    fs.s3a.endpoint.region: us-east-1
    s3.path.style.access: true
    fs.s3a.aws.credentials.provider: org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider
    kubernetes.operator.periodic.savepoint.interval: 0 0 3 * * ?
    kubernetes.operator.savepoint.history.max.count: 7
    kubernetes.operator.savepoint.history.max.age: 7 d
    kubernetes.jobmanager.cpu.limit-factor: "20"
    kubernetes.taskmanager.cpu.limit-factor: "20"
    env.java.opts.all: -XX:TieredStopAtLevel=1 -XX:+UseSerialGC
  flinkConfigurationFrom:
    - {option: s3.access-key, secretKeyRef: {name: s3, key: access-key}}
    - {option: s3.secret-key, secretKeyRef: {name: s3, key: secret-key}}
  jobManager:
    resource: {cpu: 0.1, memory: 1024m}
  taskManager:
    resource: {cpu: 0.1, memory: 1280m}
  job:
    jarURI: local:///opt/flink/usrlib/ledger-job.jar
    args: [--label, v1, --output, /flink-data/s3-ledger/output]
    upgradeMode: savepoint
    maxStateAge: 6 h
  podTemplate:
    spec:
      initContainers:
        # An official image has the plugin in /opt/flink/opt: name the job's image here, and copy from there.
        # The jar's name changes with each patch release of Flink, and so does what a tag such as 2.2 holds.
        - name: add-plugin
          image: s3:1
          command: [sh, -c, "cp /plugins/2.2/flink-s3-fs-hadoop-*.jar /plugin"]
          volumeMounts: [{name: plugin, mountPath: /plugin}]
        - name: open-storage
          image: ledger-job:2.2
          command: [chmod, "1777", /flink-data]
          securityContext: {runAsUser: 0}
          volumeMounts: [{name: data, mountPath: /flink-data}]
      containers:
        - name: flink-main-container
          volumeMounts:
            - {name: plugin, mountPath: /opt/flink/plugins/s3}
            - {name: data, mountPath: /flink-data}
      volumes:
        - name: plugin
          emptyDir: {}
        - name: data
          hostPath: {path: /var/lib/flink-data, type: DirectoryOrCreate}
---
apiVersion: flink.baton.dev/v1beta1
kind: FlinkStateSnapshot
metadata:
  name: first
spec:
  jobReference: {kind: FlinkDeployment, name: s3-ledger}
  savepoint: {disposeOnDelete: false}
