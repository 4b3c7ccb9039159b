# expect: spec.imagePullPolicy
# expect: use Always, IfNotPresent or Never
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: pull-policy
spec:
  image: flink:2.2
  imagePullPolicy: always
  flinkVersion: v2_2
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
