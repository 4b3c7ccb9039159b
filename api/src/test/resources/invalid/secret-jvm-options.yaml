# expect: $NAME
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: secret-jvm-options
spec:
  image: flink:2.2
  flinkVersion: v2_2
  flinkConfigurationFrom:
    - option: env.java.opts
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
