# What can be said about the pods. It needs jar-server.yaml, and a volume for each TaskManager's claim.
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: pods
spec:
  image: flink:2.2
  flinkVersion: v2_2
  serviceAccount: default
  flinkConfiguration:
    kubernetes.operator.pod-template.merge-arrays-by-name: "true"
    kubernetes.taskmanager.labels: team:accounts
    kubernetes.taskmanager.annotations: example.com/scrape:true
    kubernetes.taskmanager.node-selector: kubernetes.io/os:linux
    kubernetes.taskmanager.tolerations: key:spot,operator:Exists,effect:NoSchedule
    kubernetes.secrets: example-certificates:/certificates
    execution.checkpointing.interval: 1s
    execution.checkpointing.dir: file:///flink-data/pods/checkpoints
    execution.checkpointing.savepoint-dir: file:///flink-data/pods/savepoints
    taskmanager.numberOfTaskSlots: "2"
    kubernetes.jobmanager.cpu.limit-factor: "20"
    kubernetes.taskmanager.cpu.limit-factor: "20"
    env.java.opts.all: -XX:TieredStopAtLevel=1 -XX:+UseSerialGC
  podDisruptionBudget: {maxUnavailable: 1}
  logConfiguration:
    log4j-console.properties: |
      rootLogger.level = INFO
      rootLogger.appenderRef.console.ref = Console
      appender.console.name = Console
      appender.console.type = CONSOLE
      appender.console.layout.type = PatternLayout
      appender.console.layout.pattern = ${env:HOSTNAME} | %p | %m%n
  submitter:
    resource: {cpu: 0.05, memory: 768m}
    podTemplate:
      metadata:
        labels: {role: builds-the-job}
  jobManager:
    resource: {cpu: 0.1, memory: 1024m, ephemeralStorage: 1Gi}
    # The submitter inherits this template, and sends the jar to the TaskManagers.
    podTemplate:
      spec:
        initContainers:
          - name: download
            image: flink:2.2
            command: [curl, -fsS, --cacert, /authority/ca.crt, -o, /downloads/job.jar, "https://jars:8443/ledger-job.jar"]
            volumeMounts:
              - {name: downloads, mountPath: /downloads}
              - {name: authority, mountPath: /authority}
        containers:
          - name: flink-main-container
            volumeMounts: [{name: downloads, mountPath: /opt/flink/downloads}]
            readinessProbe:
              httpGet: {path: /overview, port: rest}
              periodSeconds: 2
        volumes:
          - {name: downloads, emptyDir: {}}
          - name: authority
            secret: {secretName: example-certificates}
  taskManager:
    resources:
      requests: {cpu: 100m, memory: 1Gi}
      limits: {cpu: 2, memory: 1536Mi}
    volumeClaimTemplates:
      - metadata: {name: scratch}
        spec:
          accessModes: [ReadWriteOnce]
          resources:
            requests: {storage: 1Gi}
    podTemplate:
      spec:
        containers:
          - name: flink-main-container
            volumeMounts: [{name: scratch, mountPath: /scratch}]
  job:
    jarURI: local:///opt/flink/downloads/job.jar
    args: [--label, v1, --output, /flink-data/pods/output]
    parallelism: 1
    upgradeMode: savepoint
  podTemplate:
    spec:
      initContainers:
        - name: open-storage
          image: flink:2.2
          command: [chmod, "1777", /flink-data]
          securityContext: {runAsUser: 0}
          volumeMounts: [{name: data, mountPath: /flink-data}]
      containers:
        - name: flink-main-container
          volumeMounts:
            - {name: data, mountPath: /flink-data}
        - name: sidecar
          image: flink:2.2
          command: [sleep, infinity]
      volumes:
        - name: data
          hostPath: {path: /var/lib/flink-data, type: DirectoryOrCreate}
