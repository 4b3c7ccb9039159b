# expect: spec.flinkConfigurationFrom[0].secretKeyRef.key
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: secret-without-key
spec:
  image: flink:2.2
  flinkVersion: v2_2
  flinkConfigurationFrom:
    - option: s3.secret-key
      secretKeyRef:
        name: credentials
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
