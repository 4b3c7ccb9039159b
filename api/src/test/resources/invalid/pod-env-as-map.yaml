# expect: spec.podTemplate.spec.containers[0].env: must be a list
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: pod-env-as-map
spec:
  image: flink:2.2
  flinkVersion: v2_2
  podTemplate:
    spec:
      containers:
        - name: flink-main-container
          env:
            PASSWORD: hunter2
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
