# expect: spec.job.initialSnapshotName
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: two-initial-snapshots
spec:
  image: flink:2.2
  flinkVersion: v2_2
  jobManager: {resource: {memory: 1g}}
  taskManager: {resource: {memory: 2g}}
  job: {jarURI: /job.jar, initialSnapshotName: first, initialSavepointPath: /savepoint}
