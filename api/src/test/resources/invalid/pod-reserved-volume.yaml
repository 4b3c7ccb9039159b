# expect: spec.podTemplate.spec.volumes[0].name
# expect: are Baton's
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: pod-reserved-volume
spec:
  image: flink:2.2
  flinkVersion: v2_2
  podTemplate:
    spec:
      volumes:
        - name: baton-conf
          emptyDir: {}
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
