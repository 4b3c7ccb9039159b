# A job that is a SQL script, on a plain Flink image, with a value from a Secret.
apiVersion: v1
kind: Secret
metadata:
  name: sql
stringData:
  output: file:///flink-data/sql/output
---
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: sql
spec:
  image: flink:2.2
  flinkVersion: v2_2
  serviceAccount: default
  flinkConfiguration:
    execution.checkpointing.interval: 1s
    execution.checkpointing.dir: file:///flink-data/sql/checkpoints
    execution.checkpointing.savepoint-dir: file:///flink-data/sql/savepoints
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
      variables:
        - {name: label, value: v1}
        - name: output
          secretKeyRef: {name: sql, key: output}
      script: |
        SET 'pipeline.name' = 'ledger in SQL';
        CREATE TABLE numbers (n BIGINT, arrival AS PROCTIME()) WITH (
          'connector' = 'datagen', 'rows-per-second' = '50',
          'fields.n.kind' = 'sequence', 'fields.n.start' = '1', 'fields.n.end' = '100000');
        CREATE TABLE ledger (line STRING) WITH (
          'connector' = 'filesystem', 'format' = 'raw', 'path' = '${output}',
          'sink.rolling-policy.file-size' = '1kb');
        -- The running total of each account is state; an upgrade keeps it.
        INSERT INTO ledger
        SELECT CONCAT_WS(' ', CAST(UNIX_TIMESTAMP() * 1000 AS STRING), '${label}', '${label}', CAST(n AS STRING),
          CAST(SUM(n) OVER (PARTITION BY MOD(n, 8) ORDER BY arrival) AS STRING))
        FROM numbers;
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
      volumes:
        - name: data
          hostPath: {path: /var/lib/flink-data, type: DirectoryOrCreate}
