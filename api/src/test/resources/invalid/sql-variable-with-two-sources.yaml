# expect: spec.job.sql.variables[0]
# expect: exactly one
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: sql-variable-with-two-sources
spec:
  image: flink:2.2
  flinkVersion: v2_2
  jobManager: {resource: {memory: 1g}}
  taskManager: {resource: {memory: 2g}}
  job: {sql: {script: "A '${v}'", variables: [{name: v, value: hunter2, secretKeyRef: {name: a, key: b}}]}}
