# An S3 server for examples/s3.yaml, on the local cluster. `dev/cluster s3` makes its image.
apiVersion: v1
kind: Service
metadata:
  name: s3
spec:
  selector: {app: s3}
  ports: [{port: 9000}]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: s3
spec:
  strategy: {type: Recreate}
  selector:
    matchLabels: {app: s3}
  template:
    metadata:
      labels: {app: s3}
    spec:
      terminationGracePeriodSeconds: 1
      enableServiceLinks: false
      initContainers:
        - name: make-bucket
          image: s3:1
          command: [mkdir, -p, /data/s3/state]
          volumeMounts: [{name: data, mountPath: /data}]
      containers:
        - name: minio
          image: s3:1
          args: [server, /data/s3]
          env:
            - {name: MINIO_ROOT_USER, value: example-access}
            - {name: MINIO_ROOT_PASSWORD, value: example-secret}
            - {name: MINIO_UPDATE, value: "off"}
            - {name: MINIO_BROWSER, value: "off"}
          readinessProbe:
            httpGet: {path: /minio/health/cluster, port: 9000}
            periodSeconds: 2
            timeoutSeconds: 10
          volumeMounts: [{name: data, mountPath: /data}]
      volumes:
        - name: data
          hostPath: {path: /var/lib/flink-data, type: DirectoryOrCreate}
