# expect: spec.flinkConfigurationFrom[1].option
# expect: listed twice
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: secret-twice
spec:
  image: flink:2.2
  flinkVersion: v2_2
  flinkConfigurationFrom:
    - option: s3.secret-key
      secretKeyRef:
        name: credentials
        key: value
    - option: s3.secret-key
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
