# A PyFlink job as the Apache operator's users write it. `dev/cluster python` makes its image.
apiVersion: v1
kind: ConfigMap
metadata:
  name: python-driver
data:
  ledger.py: |
    import argparse

    from pyflink.table import EnvironmentSettings, TableEnvironment

    parser = argparse.ArgumentParser()
    parser.add_argument("--label")
    parser.add_argument("--output")
    args = parser.parse_args()

    tables = TableEnvironment.create(EnvironmentSettings.in_streaming_mode())
    tables.execute_sql("""
        CREATE TABLE numbers (n BIGINT, arrival AS PROCTIME()) WITH (
          'connector' = 'datagen', 'rows-per-second' = '50',
          'fields.n.kind' = 'sequence', 'fields.n.start' = '1', 'fields.n.end' = '100000')""")
    tables.execute_sql(f"""
        CREATE TABLE ledger (line STRING) WITH (
          'connector' = 'filesystem', 'format' = 'raw', 'path' = 'file://{args.output}',
          'sink.rolling-policy.file-size' = '1kb')""")
    tables.execute_sql(f"""
        INSERT INTO ledger
        SELECT CONCAT_WS(' ', CAST(UNIX_TIMESTAMP() * 1000 AS STRING), '{args.label}', '{args.label}', CAST(n AS STRING),
          CAST(SUM(n) OVER (PARTITION BY MOD(n, 8) ORDER BY arrival) AS STRING))
        FROM numbers""").wait()
---
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: python-driver
spec:
  image: pyflink:2.1
  flinkVersion: v2_1
  serviceAccount: default
  flinkConfiguration:
    execution.checkpointing.interval: 1s
    execution.checkpointing.dir: file:///flink-data/python-driver/checkpoints
    execution.checkpointing.savepoint-dir: file:///flink-data/python-driver/savepoints
    taskmanager.numberOfTaskSlots: "2"
    kubernetes.jobmanager.cpu.limit-factor: "20"
    kubernetes.taskmanager.cpu.limit-factor: "20"
    env.java.opts.all: -XX:TieredStopAtLevel=1 -XX:+UseSerialGC
  jobManager:
    resource: {cpu: 0.1, memory: 1024m}
  taskManager:
    resource: {cpu: 0.1, memory: 1024m}
  job:
    jarURI: local:///opt/flink/opt/flink-python.jar # a placeholder, which need not exist
    entryClass: org.apache.flink.client.python.PythonDriver
    args: [-pyclientexec, /opt/python/bin/python, -py, /opt/flink/program/ledger.py,
      --label, v1, --output, /flink-data/python-driver/output]
    upgradeMode: savepoint
  podTemplate:
    spec:
      initContainers:
        - name: open-storage
          image: pyflink:2.1
          command: [chmod, "1777", /flink-data]
          securityContext: {runAsUser: 0}
          volumeMounts: [{name: data, mountPath: /flink-data}]
      containers:
        - name: flink-main-container
          volumeMounts:
            - {name: data, mountPath: /flink-data}
            - {name: program, mountPath: /opt/flink/program}
      volumes:
        - name: data
          hostPath: {path: /var/lib/flink-data, type: DirectoryOrCreate}
        - name: program
          configMap: {name: python-driver}
