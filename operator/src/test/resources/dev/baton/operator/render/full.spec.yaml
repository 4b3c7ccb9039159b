image: example.com/orders:7
imagePullPolicy: Always
flinkVersion: v1_20
serviceAccount: orders
flinkConfiguration:
  state:
    backend: rocksdb
    checkpoints.dir: s3://state/_entropy_/orders/
  s3.entropy.key: _entropy_
  rest.port: 9090
  taskmanager.numberOfTaskSlots: 2
  cluster.registration.error-delay: 3 s
  env.java.opts: -Dgreeting="hello world"
  env.java.default-opts.all: -XX:+UseG1GC
  kubernetes.entry.path: /start-$(HOME).sh
  kubernetes.jobmanager.cpu.limit-factor: 4
  kubernetes.taskmanager.memory.limit-factor: 1.5
  kubernetes.operator.deployment.rollback.enabled: false
flinkConfigurationFrom:
  - option: s3.secret-key
    secretKeyRef: {name: storage, key: secret}
  - option: s3.access-key
    secretKeyRef: {name: storage, key: id}
podTemplate:
  apiVersion: v1
  kind: Pod
  metadata:
    name: ignored
    labels: {team: shop}
    annotations: {example.com/note: kept}
  spec:
    initContainers:
      - {name: fetch, image: example.com/fetch:1}
    containers:
      - name: flink-main-container
        env:
          - {name: REGION, value: north}
        resources:
          limits: {ephemeral-storage: 5Gi}
        volumeMounts:
          - {name: scratch, mountPath: /tmp}
      - {name: log-shipper, image: example.com/shipper:1}
    volumes:
      - {name: scratch, emptyDir: {}}
jobManager:
  resource: {cpu: 0.25, memory: 1536m}
  podTemplate:
    spec:
      terminationGracePeriodSeconds: 20
      readinessGates:
        - conditionType: example.com/registered
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions:
                  - {key: pool, operator: In, values: [flink]}
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels: {team: shop}
      topologySpreadConstraints:
        - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule}
      containers:
        - name: flink-main-container
          ports:
            - {name: metrics, containerPort: 9249}
          livenessProbe:
            tcpSocket: {port: 6123}
          readinessProbe:
            tcpSocket: {port: 9090}
          lifecycle:
            preStop:
              exec: {command: [sleep, "3"]}
taskManager:
  resource: {cpu: 1500m, memory: 4Gi}
  podTemplate:
    spec:
      hostNetwork: true
      containers:
        - name: flink-main-container
          command: [/own-entrypoint.sh]
job:
  jarURI: local:///opt/flink/usrlib/orders.jar
  entryClass: com.example.Orders
  args: [--filter, "a \"b\" $HOME #c\nd"]
  parallelism: 5
  upgradeMode: last-state
