# A PyFlink job with a Python function. `dev/cluster python` makes its image.
apiVersion: v1
kind: ConfigMap
metadata:
  name: python
data:
  ledger.py: |
    import argparse
    import time

    from pyflink.table import EnvironmentSettings, TableEnvironment
    from pyflink.table.udf import udf

    parser = argparse.ArgumentParser()
    parser.add_argument("--label")
    parser.add_argument("--output")
    args = parser.parse_args()

    tables = TableEnvironment.create(EnvironmentSettings.in_streaming_mode())
    label = args.label
    tables.create_temporary_function("entry", udf(
        lambda n, total: f"{int(time.time() * 1000)} {label} {label} {n} {total}", result_type="STRING"))
    tables.execute_sql("""
        CREATE TABLE numbers (n BIGINT, arrival AS PROCTIME()) WITH (
          'connector' = 'datagen', 'rows-per-second' = '50',
          'fields.n.kind' = 'sequence', 'fields.n.start' = '1', 'fields.n.end' = '100000')""")
    tables.execute_sql(f"""
        CREATE TABLE ledger (line STRING) WITH (
          'connector' = 'filesystem', 'format' = 'raw', 'path' = 'file://{args.output}',
          'sink.rolling-policy.file-size' = '1kb')""")
    tables.execute_sql("""
        INSERT INTO ledger
        SELECT entry(n, SUM(n) OVER (PARTITION BY MOD(n, 8) ORDER BY arrival)) FROM numbers""")
---
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: python
spec:
  image: pyflink:2.1
  flinkVersion: v2_1
  serviceAccount: default
  flinkConfiguration:
    execution.checkpointing.interval: 1s
    execution.checkpointing.dir: file:///flink-data/python/checkpoints
    execution.checkpointing.savepoint-dir: file:///flink-data/python/savepoints
    taskmanager.numberOfTaskSlots: "2"
    kubernetes.jobmanager.cpu.limit-factor: "20"
    kubernetes.taskmanager.cpu.limit-factor: "20"
    env.java.opts.all: -XX:TieredStopAtLevel=1 -XX:+UseSerialGC
  jobManager:
    resource: {cpu: 0.1, memory: 1024m}
  taskManager:
    resource: {cpu: 0.1, memory: 1536m}
  job:
    python:
      file: /opt/flink/program/ledger.py
      interpreter: /opt/python/bin/python
    args: [--label, v1, --output, /flink-data/python/output]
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
          configMap: {name: python}
