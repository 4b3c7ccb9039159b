# expect: spec.image
# expect: is not an image name
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: image-tag-empty
spec:
  image: 'flink:'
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
