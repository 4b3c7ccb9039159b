# expect: my.colour
# expect: cut it off
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: hash-on-flink-1-18
spec:
  image: flink:2.2
  flinkVersion: v1_18
  jobManager: {resource: {memory: 1g}}
  taskManager: {resource: {memory: 2g}}
  job: {jarURI: local:///job.jar}
  flinkConfiguration: {my.colour: "#fff"}
