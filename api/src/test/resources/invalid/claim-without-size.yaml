# expect: volumeClaimTemplates[0].spec.resources.requests.storage
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: claim-without-size
spec:
  image: flink:2.2
  flinkVersion: v2_2
  jobManager: {resource: {memory: 1g}}
  taskManager: {resource: {memory: 2g}, volumeClaimTemplates: [{metadata: {name: a}, spec: {accessModes: [ReadWriteOnce]}}]}
  job: {jarURI: local:///job.jar}
