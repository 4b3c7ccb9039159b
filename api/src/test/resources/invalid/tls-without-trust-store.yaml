# expect: security.ssl.rest.truststore
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: tls-without-trust-store
spec:
  image: flink:2.2
  flinkVersion: v2_2
  jobManager: {resource: {memory: 1g}}
  taskManager: {resource: {memory: 2g}}
  job: {jarURI: local:///job.jar}
  flinkConfiguration: {security.ssl.rest.enabled: true, security.ssl.rest.keystore: /a.jks}
