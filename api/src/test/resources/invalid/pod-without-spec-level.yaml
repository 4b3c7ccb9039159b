# expect: did you mean spec.containers?
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: pod-without-spec-level
spec:
  image: flink:2.2
  flinkVersion: v2_2
  podTemplate:
    containers:
      - name: flink-main-container
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
