# expect: spec.image
# expect: spec.flinkVersion
# expect: spec.job.upgradeMode
# expect: spec.taskManager.resource.memory
# expect: spec.flinkConfiguration[heartbeat.timeout]
# expect: did you mean tolerations?
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: many-problems
spec:
  flinkVersion: v1_13
  flinkConfiguration:
    heartbeat.timeout: soon
  podTemplate:
    spec:
      toleration: []
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 1m
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: last-state
