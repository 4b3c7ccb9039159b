# A SQL script from a ConfigMap, on Flink 1.20.
apiVersion: v1
kind: ConfigMap
metadata:
  name: ledger-v1
data:
  ledger.sql: |
    CREATE TABLE numbers (n BIGINT, arrival AS PROCTIME()) WITH (
      'connector' = 'datagen', 'rows-per-second' = '50',
      'fields.n.kind' = 'sequence', 'fields.n.start' = '1', 'fields.n.end' = '100000');
    CREATE TABLE ledger (line STRING) WITH (
      'connector' = 'filesystem', 'format' = 'raw', 'path' = 'file:///flink-data/sql-config-map/output',
      'sink.rolling-policy.file-size' = '1kb');
    -- The running total of each account is state; an upgrade keeps it.
    INSERT INTO ledger
    SELECT CONCAT_WS(' ', CAST(UNIX_TIMESTAMP() * 1000 AS STRING), 'v1', 'v1', CAST(n AS STRING),
      CAST(SUM(n) OVER (PARTITION BY MOD(n, 8) ORDER BY arrival) AS STRING))
    FROM numbers;
---
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: sql-config-map
spec:
  image: flink:1.20
  flinkVersion: v1_20
  serviceAccount: default
  flinkConfiguration:
    execution.checkpointing.interval: 1s
    execution.checkpointing.dir: file:///flink-data/sql-config-map/checkpoints
    execution.checkpointing.savepoint-dir: file:///flink-data/sql-config-map/savepoints
    taskmanager.numberOfTaskSlots: "2"
    kubernetes.jobmanager.cpu.limit-factor: "20"
    kubernetes.taskmanager.cpu.limit-factor: "20"
    env.java.opts.all: -XX:TieredStopAtLevel=1 -XX:+UseSerialGC
  jobManager:
    resource: {cpu: 0.1, memory: 1024m}
  taskManager:
    resource: {cpu: 0.1, memory: 1024m}
  job:
    upgradeMode: savepoint
    sql:
      configMapKeyRef: {name: ledger-v1, key: ledger.sql}
  podTemplate:
    spec:
      initContainers:
        - name: open-storage
          image: flink:1.20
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
