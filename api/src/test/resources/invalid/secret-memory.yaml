# expect: cannot come from a Secret
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: secret-memory
spec:
  image: flink:2.2
  flinkVersion: v2_2
  flinkConfigurationFrom:
    - option: taskmanager.memory.process.size
      secretKeyRef:
        name: credentials
        key: value
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
