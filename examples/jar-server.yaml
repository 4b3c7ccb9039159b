# Serves the example jar at https://jars:8443/ledger-job.jar. Run make-certificates first.
apiVersion: v1
kind: Pod
metadata:
  name: jars
  labels: {app: jars}
spec:
  terminationGracePeriodSeconds: 1
  containers:
    - name: server
      image: ledger-job:2.2
      command:
        - java
        - -Djavax.net.ssl.keyStore=/certificates/keystore.p12
        - -Djavax.net.ssl.keyStorePassword=$(PASSWORD)
        - -classpath
        - /opt/flink/usrlib/ledger-job.jar
        - dev.baton.examples.ledger.JarServer
      env:
        - name: PASSWORD
          valueFrom:
            secretKeyRef: {name: example-certificates, key: password}
      readinessProbe:
        tcpSocket: {port: 8443}
        periodSeconds: 1
      volumeMounts: [{name: certificates, mountPath: /certificates}]
  volumes:
    - name: certificates
      secret: {secretName: example-certificates}
---
apiVersion: v1
kind: Service
metadata:
  name: jars
spec:
  selector: {app: jars}
  ports: [{port: 8443}]
