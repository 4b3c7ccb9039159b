# expect: spec.upgrade.waitForRoom
# expect: is not a duration
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: wait-for-room
spec:
  image: flink:2.2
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
  upgrade:
    waitForRoom: a while
