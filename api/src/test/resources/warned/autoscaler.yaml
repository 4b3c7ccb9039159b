# expect: spec.flinkConfiguration[job.autoscaler.memory.tuning.enabled]
# expect: has no effect
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: autoscaler
spec:
  image: flink:2.2
  flinkVersion: v2_2
  flinkConfiguration:
    job.autoscaler.enabled: true
    job.autoscaler.memory.tuning.enabled: true
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
