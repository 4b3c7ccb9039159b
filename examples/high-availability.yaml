# Flink's Kubernetes high availability, with a standby JobManager. The chart's account for jobs has
# the same Role.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: highly-available
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: highly-available
rules:
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, list, watch, create, update, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: highly-available
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: highly-available}
subjects: [{kind: ServiceAccount, name: highly-available}]
---
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: standby
spec:
  image: ledger-job:2.2
  flinkVersion: v2_2
  serviceAccount: highly-available
  flinkConfiguration:
    high-availability.type: kubernetes
    high-availability.storageDir: file:///flink-data/standby/ha
    execution.checkpointing.interval: 1s
    execution.checkpointing.dir: file:///flink-data/standby/checkpoints
    execution.checkpointing.savepoint-dir: file:///flink-data/standby/savepoints
    taskmanager.numberOfTaskSlots: "2"
    kubernetes.jobmanager.cpu.limit-factor: "20"
    kubernetes.taskmanager.cpu.limit-factor: "20"
    env.java.opts.all: -XX:TieredStopAtLevel=1 -XX:+UseSerialGC
  jobManager:
    replicas: 2
    resource: {cpu: 0.1, memory: 1024m}
  taskManager:
    resource: {cpu: 0.1, memory: 1024m}
  job:
    jarURI: local:///opt/flink/usrlib/ledger-job.jar
    args: [--label, v1, --output, /flink-data/standby/output]
    parallelism: 2
    upgradeMode: savepoint
  podTemplate:
    spec:
      initContainers:
        - name: open-storage
          image: ledger-job:2.2
          command: [chmod, "1777", /flink-data]
          securityContext: {runAsUser: 0}
          volumeMounts: [{name: data, mountPath: /flink-data}]
      containers:
        - name: flink-main-container
          volumeMounts:
            - {name: data, mountPath: /flink-data}
      volumes:
        - name: data
          hostPath: {path: /var/lib/flink-data, type: DirectoryOrCreate}
