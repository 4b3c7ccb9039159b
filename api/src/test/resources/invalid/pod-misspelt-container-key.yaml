# expect: spec.taskManager.podTemplate.spec.containers[0].volumemounts
# expect: did you mean volumeMounts?
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: pod-misspelt-container-key
spec:
  image: flink:2.2
  flinkVersion: v2_2
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
    podTemplate:
      spec:
        containers:
          - name: flink-main-container
            volumemounts: []
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
