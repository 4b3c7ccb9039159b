# expect: spec.flinkConfigurationFrom[0].option
# expect: Baton owns
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: secret-owned-option
spec:
  image: flink:2.2
  flinkVersion: v2_2
  flinkConfigurationFrom:
    - option: execution.savepoint.path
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
