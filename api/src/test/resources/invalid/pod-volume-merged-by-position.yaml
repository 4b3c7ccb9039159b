# expect: more than one source
# expect: merge by position
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: pod-volume-merged-by-position
spec:
  image: flink:2.2
  flinkVersion: v2_2
  podTemplate:
    spec:
      volumes:
        - name: scratch
          emptyDir: {}
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
    podTemplate:
      spec:
        volumes:
          - name: certs
            secret:
              secretName: certs
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
