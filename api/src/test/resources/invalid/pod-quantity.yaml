# expect: must be a Kubernetes quantity
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: pod-quantity
spec:
  image: flink:2.2
  flinkVersion: v2_2
  podTemplate:
    spec:
      volumes:
        - name: scratch
          emptyDir:
            sizeLimit: 2 GB
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
