# expect: spec.podTemplate.spec.nodeSelecter
# expect: did you mean nodeSelector?
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: pod-misspelt-key
spec:
  image: flink:2.2
  flinkVersion: v2_2
  podTemplate:
    spec:
      nodeSelecter:
        tier: flink
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
