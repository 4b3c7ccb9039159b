---
apiVersion: "v1"
kind: "ConfigMap"
metadata:
  labels:
    app.kubernetes.io/instance: "orders"
    app.kubernetes.io/managed-by: "baton"
    flink.baton.dev/cluster: "3"
    flink.baton.dev/revision: "7bd0564c8e"
    flink.baton.dev/uid: "6f1c2a9e-0b7d-4c53-9a41-2f8e5d7c3b10"
  name: "orders-f2050-3"
  namespace: "shop"
binaryData:
  guard.jar: "AwQ="
data:
  config.yaml: |
    "blob.server.port": "6124"
    "cluster.registration.error-delay": "3 s"
    "cluster.registration.refused-registration-delay": "1000"
    "completed-application-store.expiration-time": "180 d"
    "env.java.default-opts.all": "--add-exports=java.base/sun.net.util=ALL-UNNAMED --add-exports=java.rmi/sun.rmi.registry=ALL-UNNAMED --add-exports=java.security.jgss/sun.security.krb5=ALL-UNNAMED --add-exports=jdk.compiler/com.sun.tools.javac.api=ALL-UNNAMED --add-exports=jdk.compiler/com.sun.tools.javac.file=ALL-UNNAMED --add-exports=jdk.compiler/com.sun.tools.javac.parser=ALL-UNNAMED --add-exports=jdk.compiler/com.sun.tools.javac.tree=ALL-UNNAMED --add-exports=jdk.compiler/com.sun.tools.javac.util=ALL-UNNAMED --add-opens=java.base/java.io=ALL-UNNAMED --add-opens=java.base/java.lang=ALL-UNNAMED --add-opens=java.base/java.lang.reflect=ALL-UNNAMED --add-opens=java.base/java.net=ALL-UNNAMED --add-opens=java.base/java.nio=ALL-UNNAMED --add-opens=java.base/java.text=ALL-UNNAMED --add-opens=java.base/java.time=ALL-UNNAMED --add-opens=java.base/java.util=ALL-UNNAMED --add-opens=java.base/java.util.concurrent=ALL-UNNAMED --add-opens=java.base/java.util.concurrent.atomic=ALL-UNNAMED --add-opens=java.base/java.util.concurrent.locks=ALL-UNNAMED --add-opens=java.base/sun.nio.ch=ALL-UNNAMED -XX:+UseG1GC"
    "env.java.opts": "-Dgreeting=\"hello world\""
    "env.java.opts.all": "-Dgreeting=\"hello world\""
    "execution.checkpointing.dir": "s3://state/_entropy_/orders/"
    "execution.checkpointing.externalized-checkpoint-retention": "RETAIN_ON_CANCELLATION"
    "jobmanager.archive.fs.dir": "s3://state/orders/baton-archive"
    "jobmanager.bind-host": "0.0.0.0"
    "jobmanager.memory.process.size": "1536m"
    "jobmanager.retrieve-taskmanager-hostname": "false"
    "jobmanager.rpc.address": "orders-f2050-3"
    "jobmanager.rpc.port": "6123"
    "jobmanager.web.address": "0.0.0.0"
    "jobmanager.web.port": "9090"
    "jobmanager.web.submit.enable": "false"
    "jobstore.expiration-time": "15552000"
    "kubernetes.entry.path": "/start-$(HOME).sh"
    "kubernetes.jobmanager.cpu.limit-factor": "4"
    "kubernetes.taskmanager.memory.limit-factor": "1.5"
    "parallelism.default": "5"
    "pipeline.name": "orders"
    "resourcemanager.standalone.start-up-time": "0"
    "rest.address": "orders-f2050-3"
    "rest.async.store-duration": "0"
    "rest.bind-address": "0.0.0.0"
    "rest.bind-port": "9090"
    "rest.cache.checkpoint-statistics.timeout": "0"
    "rest.port": "9090"
    "s3.endpoint": "https://storage.example.com"
    "s3.entropy.key": "_entropy_"
    "security.ssl.algorithms": "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256"
    "security.ssl.internal.enabled": "true"
    "security.ssl.internal.key-password": "none"
    "security.ssl.internal.keystore": "/opt/baton/tls/internal.jks"
    "security.ssl.internal.keystore-password": "none"
    "security.ssl.internal.keystore-type": "JKS"
    "security.ssl.internal.truststore": "/opt/baton/tls/internal.jks"
    "security.ssl.internal.truststore-password": "none"
    "security.ssl.internal.truststore-type": "JKS"
    "slot.request.max-interval": "5 ms"
    "slotmanager.requirement-check.delay": "5 ms"
    "state.backend": "rocksdb"
    "state.backend.fs.checkpointdir": "s3://state/_entropy_/orders/"
    "state.backend.type": "rocksdb"
    "state.checkpoints.dir": "s3://state/_entropy_/orders/"
    "taskmanager.bind-host": "0.0.0.0"
    "taskmanager.data.port": "6121"
    "taskmanager.data.ssl.enabled": "false"
    "taskmanager.memory.process.size": "4096m"
    "taskmanager.net.request-backoff.initial": "10"
    "taskmanager.network.request-backoff.initial": "10"
    "taskmanager.numberOfTaskSlots": "2"
    "taskmanager.rpc.port": "6122"
    "web.cancel.enable": "false"
    "web.port": "9090"
    "web.submit.enable": "false"
  credential-0: "replaced-by-the-secret"
  env.java.default-opts.all: "--add-exports=java.base/sun.net.util=ALL-UNNAMED --add-exports=java.rmi/sun.rmi.registry=ALL-UNNAMED\
    \ --add-exports=java.security.jgss/sun.security.krb5=ALL-UNNAMED --add-exports=jdk.compiler/com.sun.tools.javac.api=ALL-UNNAMED\
    \ --add-exports=jdk.compiler/com.sun.tools.javac.file=ALL-UNNAMED --add-exports=jdk.compiler/com.sun.tools.javac.parser=ALL-UNNAMED\
    \ --add-exports=jdk.compiler/com.sun.tools.javac.tree=ALL-UNNAMED --add-exports=jdk.compiler/com.sun.tools.javac.util=ALL-UNNAMED\
    \ --add-opens=java.base/java.io=ALL-UNNAMED --add-opens=java.base/java.lang=ALL-UNNAMED\
    \ --add-opens=java.base/java.lang.reflect=ALL-UNNAMED --add-opens=java.base/java.net=ALL-UNNAMED\
    \ --add-opens=java.base/java.nio=ALL-UNNAMED --add-opens=java.base/java.text=ALL-UNNAMED\
    \ --add-opens=java.base/java.time=ALL-UNNAMED --add-opens=java.base/java.util=ALL-UNNAMED\
    \ --add-opens=java.base/java.util.concurrent=ALL-UNNAMED --add-opens=java.base/java.util.concurrent.atomic=ALL-UNNAMED\
    \ --add-opens=java.base/java.util.concurrent.locks=ALL-UNNAMED --add-opens=java.base/sun.nio.ch=ALL-UNNAMED\
    \ -XX:+UseG1GC"
  env.java.opts.all: "-Dgreeting=\"hello world\""
  java.security: |
    # A pod may look up the cluster's Service before it exists. Java would remember that for 10 s.
    networkaddress.cache.negative.ttl=0
  launch.sh: "(the script)"
  secret-options: |
    0 "s3.secret-key"
    1 "s3.access-key"
  token-sha256: "cdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcd"
  place-tasks: "true"
---
apiVersion: "v1"
kind: "Service"
metadata:
  labels:
    app.kubernetes.io/instance: "orders"
    app.kubernetes.io/managed-by: "baton"
    flink.baton.dev/cluster: "3"
    flink.baton.dev/revision: "7bd0564c8e"
    flink.baton.dev/uid: "6f1c2a9e-0b7d-4c53-9a41-2f8e5d7c3b10"
  name: "orders-f2050-3"
  namespace: "shop"
spec:
  ports:
  - name: "rpc"
    port: 6123
    protocol: "TCP"
    targetPort: 6123
  - name: "blob"
    port: 6124
    protocol: "TCP"
    targetPort: 6124
  - name: "rest"
    port: 9090
    protocol: "TCP"
    targetPort: 9090
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/component: "jobmanager"
    flink.baton.dev/cluster: "3"
    flink.baton.dev/uid: "6f1c2a9e-0b7d-4c53-9a41-2f8e5d7c3b10"
  type: "ClusterIP"
---
apiVersion: "v1"
kind: "Service"
metadata:
  labels:
    app.kubernetes.io/instance: "orders"
    app.kubernetes.io/managed-by: "baton"
    flink.baton.dev/cluster: "3"
    flink.baton.dev/revision: "7bd0564c8e"
    flink.baton.dev/uid: "6f1c2a9e-0b7d-4c53-9a41-2f8e5d7c3b10"
  name: "orders-rest"
  namespace: "shop"
spec:
  ports:
  - name: "rest"
    port: 9090
    protocol: "TCP"
    targetPort: 9090
  selector:
    app.kubernetes.io/component: "jobmanager"
    flink.baton.dev/cluster: "3"
    flink.baton.dev/uid: "6f1c2a9e-0b7d-4c53-9a41-2f8e5d7c3b10"
  type: "ClusterIP"
---
apiVersion: "apps/v1"
kind: "StatefulSet"
metadata:
  labels:
    app.kubernetes.io/component: "jobmanager"
    app.kubernetes.io/instance: "orders"
    app.kubernetes.io/managed-by: "baton"
    flink.baton.dev/cluster: "3"
    flink.baton.dev/revision: "7bd0564c8e"
    flink.baton.dev/uid: "6f1c2a9e-0b7d-4c53-9a41-2f8e5d7c3b10"
  name: "orders-f2050-3-jm"
  namespace: "shop"
spec:
  podManagementPolicy: "Parallel"
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/component: "jobmanager"
      flink.baton.dev/cluster: "3"
      flink.baton.dev/uid: "6f1c2a9e-0b7d-4c53-9a41-2f8e5d7c3b10"
  serviceName: "orders-f2050-3"
  template:
    metadata:
      annotations:
        example.com/note: "kept"
        kubectl.kubernetes.io/default-container: "flink-main-container"
        flink.baton.dev/passwd: |
          root:x:0:0::/root:/bin/bash
          flink:x:9999:9999::/opt/flink:/bin/sh
      labels:
        app: "orders"
        app.kubernetes.io/component: "jobmanager"
        app.kubernetes.io/instance: "orders"
        app.kubernetes.io/managed-by: "baton"
        component: "jobmanager"
        flink.baton.dev/cluster: "3"
        flink.baton.dev/revision: "7bd0564c8e"
        flink.baton.dev/uid: "6f1c2a9e-0b7d-4c53-9a41-2f8e5d7c3b10"
        team: "shop"
        type: "flink-native-kubernetes"
        flink.baton.dev/guarded: "true"
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: "pool"
                operator: "In"
                values:
                - "flink"
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - labelSelector:
              matchLabels:
                team: "shop"
            topologyKey: "kubernetes.io/hostname"
      containers:
      - args:
        - "bash"
        - "/opt/baton/cluster/launch.sh"
        - "jobmanager"
        command:
        - "/start-$$(HOME).sh"
        env:
        - name: "REGION"
          value: "north"
        image: "example.com/orders:7"
        imagePullPolicy: "Always"
        lifecycle:
          preStop:
            exec:
              command:
              - "sleep"
              - "3"
        livenessProbe:
          tcpSocket:
            port: 6123
        name: "flink-main-container"
        ports:
        - containerPort: 9249
          name: "metrics"
        - containerPort: 9090
          name: "rest"
        - containerPort: 6123
          name: "rpc"
        - containerPort: 6124
          name: "blob"
        readinessProbe:
          tcpSocket:
            port: 9090
        resources:
          limits:
            ephemeral-storage: "5Gi"
            cpu: "1"
            memory: "1536Mi"
          requests:
            cpu: "250m"
            memory: "1536Mi"
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - "ALL"
          runAsGroup: 9999
          runAsNonRoot: true
          runAsUser: 9999
        startupProbe:
          failureThreshold: 2147483647
          httpGet:
            path: "/config"
            port: "rest"
          periodSeconds: 1
          timeoutSeconds: 10
        terminationMessagePolicy: "FallbackToLogsOnError"
        volumeMounts:
        - mountPath: "/tmp"
          name: "scratch"
        - mountPath: "/opt/baton/cluster"
          name: "baton-cluster"
        - mountPath: "/opt/baton/conf"
          name: "baton-conf"
        - mountPath: "/opt/baton/secrets"
          name: "baton-secrets"
        - mountPath: "/opt/baton/tls"
          name: "baton-tls"
        - mountPath: "/etc/passwd"
          name: "baton-passwd"
          subPath: "passwd"
      - image: "example.com/shipper:1"
        name: "log-shipper"
      enableServiceLinks: false
      initContainers:
      - image: "example.com/fetch:1"
        name: "fetch"
      priorityClassName: "streaming"
      readinessGates:
      - conditionType: "example.com/registered"
      restartPolicy: "Always"
      securityContext:
        seccompProfile:
          type: "RuntimeDefault"
      serviceAccountName: "orders"
      terminationGracePeriodSeconds: 20
      topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: "zone"
        whenUnsatisfiable: "DoNotSchedule"
      volumes:
      - emptyDir: {}
        name: "scratch"
      - configMap:
          name: "orders-f2050-3"
        name: "baton-cluster"
      - emptyDir:
          medium: "Memory"
        name: "baton-conf"
      - name: "baton-secrets"
        projected:
          sources:
          - secret:
              items:
              - key: "secret"
                path: "0"
              name: "storage"
          - secret:
              items:
              - key: "id"
                path: "1"
              name: "storage"
      - name: "baton-tls"
        secret:
          secretName: "orders-f2050-3-tls"
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: "v1"
              fieldPath: "metadata.annotations['flink.baton.dev/passwd']"
            path: "passwd"
        name: "baton-passwd"
  updateStrategy:
    type: "OnDelete"
---
apiVersion: "apps/v1"
kind: "StatefulSet"
metadata:
  labels:
    app.kubernetes.io/component: "taskmanager"
    app.kubernetes.io/instance: "orders"
    app.kubernetes.io/managed-by: "baton"
    flink.baton.dev/cluster: "3"
    flink.baton.dev/revision: "7bd0564c8e"
    flink.baton.dev/uid: "6f1c2a9e-0b7d-4c53-9a41-2f8e5d7c3b10"
  name: "orders-f2050-3-tm"
  namespace: "shop"
spec:
  podManagementPolicy: "Parallel"
  replicas: 3
  selector:
    matchLabels:
      app.kubernetes.io/component: "taskmanager"
      flink.baton.dev/cluster: "3"
      flink.baton.dev/uid: "6f1c2a9e-0b7d-4c53-9a41-2f8e5d7c3b10"
  serviceName: "orders-f2050-3"
  template:
    metadata:
      annotations:
        example.com/note: "kept"
        kubectl.kubernetes.io/default-container: "flink-main-container"
        flink.baton.dev/passwd: |
          root:x:0:0::/root:/bin/bash
          flink:x:9999:9999::/opt/flink:/bin/sh
      labels:
        app: "orders"
        app.kubernetes.io/component: "taskmanager"
        app.kubernetes.io/instance: "orders"
        app.kubernetes.io/managed-by: "baton"
        component: "taskmanager"
        flink.baton.dev/cluster: "3"
        flink.baton.dev/revision: "7bd0564c8e"
        flink.baton.dev/uid: "6f1c2a9e-0b7d-4c53-9a41-2f8e5d7c3b10"
        team: "shop"
        type: "flink-native-kubernetes"
    spec:
      containers:
      - args:
        - "bash"
        - "/opt/baton/cluster/launch.sh"
        - "taskmanager"
        command:
        - "/start-$$(HOME).sh"
        env:
        - name: "REGION"
          value: "north"
        - name: "BATON_POD_IP"
          valueFrom:
            fieldRef:
              apiVersion: "v1"
              fieldPath: "status.podIP"
        - name: "BATON_STORAGE_LIMIT"
          valueFrom:
            resourceFieldRef:
              divisor: "1"
              resource: "limits.ephemeral-storage"
        - name: "BATON_DISK_LIMITS"
          value: "$(BATON_STORAGE_LIMIT)"
        - name: "BATON_DEFER_COMPACTIONS"
          value: "/opt/baton/staging/defer-compactions"
        image: "example.com/orders:7"
        imagePullPolicy: "Always"
        livenessProbe:
          failureThreshold: 12
          periodSeconds: 10
          tcpSocket:
            port: "rpc"
          timeoutSeconds: 10
        name: "flink-main-container"
        ports:
        - containerPort: 6122
          name: "rpc"
        - containerPort: 6121
          name: "data"
        resources:
          limits:
            ephemeral-storage: "5Gi"
            cpu: "1500m"
            memory: "6Gi"
          requests:
            cpu: "1500m"
            memory: "4Gi"
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - "ALL"
          runAsGroup: 9999
          runAsNonRoot: true
          runAsUser: 9999
        startupProbe:
          failureThreshold: 2147483647
          periodSeconds: 1
          tcpSocket:
            port: "rpc"
          timeoutSeconds: 10
        terminationMessagePolicy: "FallbackToLogsOnError"
        volumeMounts:
        - mountPath: "/tmp"
          name: "scratch"
        - mountPath: "/opt/baton/cluster"
          name: "baton-cluster"
        - mountPath: "/opt/baton/conf"
          name: "baton-conf"
        - mountPath: "/opt/baton/secrets"
          name: "baton-secrets"
        - mountPath: "/opt/baton/tls"
          name: "baton-tls"
        - mountPath: "/etc/passwd"
          name: "baton-passwd"
          subPath: "passwd"
        - mountPath: "/opt/baton/staging"
          name: "baton-staging"
      - image: "example.com/shipper:1"
        name: "log-shipper"
      dnsPolicy: "ClusterFirstWithHostNet"
      enableServiceLinks: false
      hostNetwork: true
      initContainers:
      - image: "example.com/fetch:1"
        name: "fetch"
      priorityClassName: "streaming"
      restartPolicy: "Always"
      securityContext:
        seccompProfile:
          type: "RuntimeDefault"
      serviceAccountName: "orders"
      terminationGracePeriodSeconds: 5
      volumes:
      - emptyDir: {}
        name: "scratch"
      - configMap:
          name: "orders-f2050-3"
        name: "baton-cluster"
      - emptyDir:
          medium: "Memory"
        name: "baton-conf"
      - name: "baton-secrets"
        projected:
          sources:
          - secret:
              items:
              - key: "secret"
                path: "0"
              name: "storage"
          - secret:
              items:
              - key: "id"
                path: "1"
              name: "storage"
      - name: "baton-tls"
        secret:
          secretName: "orders-f2050-3-tls"
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: "v1"
              fieldPath: "metadata.annotations['flink.baton.dev/passwd']"
            path: "passwd"
        name: "baton-passwd"
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: "v1"
              fieldPath: "metadata.annotations['flink.baton.dev/defer-compactions']"
            path: "defer-compactions"
        name: "baton-staging"
  updateStrategy:
    type: "OnDelete"
---
apiVersion: "v1"
kind: "ConfigMap"
metadata:
  labels:
    app.kubernetes.io/component: "submitter"
    app.kubernetes.io/instance: "orders"
    app.kubernetes.io/managed-by: "baton"
    flink.baton.dev/attempt: "7"
    flink.baton.dev/cluster: "3"
    flink.baton.dev/revision: "7bd0564c8e"
    flink.baton.dev/uid: "6f1c2a9e-0b7d-4c53-9a41-2f8e5d7c3b10"
  name: "orders-f2050-7-submitter"
  namespace: "shop"
binaryData:
  submitter.jar: "AQI="
data:
  attempt.json: "{\"format\":1,\"namespace\":\"shop\",\"name\":\"orders\",\"uid\"\
    :\"6f1c2a9e-0b7d-4c53-9a41-2f8e5d7c3b10\",\"number\":7,\"jobId\":\"0123456789abcdef0123456789abcdef\"\
    ,\"port\":8079,\"restAddress\":\"orders-f2050-3\",\"restPort\":9090,\"blobPort\"\
    :6124,\"keepAlive\":false,\"sharedCluster\":false,\"guardedCluster\":true,\"privatePaths\"\
    :[],\"options\":{\"parallelism.default\":\"5\"},\"tokenSha256\":\"abababababababababababababababababababababababababababababababab\"\
    ,\"keepsState\":true,\"initialPath\":null,\"ranBefore\":false,\"newestTestedFlink\"\
    :\"2.3\",\"kubernetes\":[\"mark\"],\"args\":[\"--filter\",\"a \\\"b\\\" $HOME\
    \ #c\\nd\"],\"jar\":\"/opt/flink/usrlib/orders.jar\",\"entryClass\":\"com.example.Orders\"\
    }"
---
apiVersion: "batch/v1"
kind: "Job"
metadata:
  labels:
    app.kubernetes.io/component: "submitter"
    app.kubernetes.io/instance: "orders"
    app.kubernetes.io/managed-by: "baton"
    flink.baton.dev/attempt: "7"
    flink.baton.dev/cluster: "3"
    flink.baton.dev/revision: "7bd0564c8e"
    flink.baton.dev/uid: "6f1c2a9e-0b7d-4c53-9a41-2f8e5d7c3b10"
  name: "orders-f2050-7-submitter"
  namespace: "shop"
spec:
  backoffLimit: 0
  template:
    metadata:
      annotations:
        example.com/note: "kept"
        kubectl.kubernetes.io/default-container: "flink-main-container"
        flink.baton.dev/passwd: |
          root:x:0:0::/root:/bin/bash
          flink:x:9999:9999::/opt/flink:/bin/sh
      labels:
        app: "orders"
        app.kubernetes.io/component: "submitter"
        app.kubernetes.io/instance: "orders"
        app.kubernetes.io/managed-by: "baton"
        component: "submitter"
        flink.baton.dev/attempt: "7"
        flink.baton.dev/cluster: "3"
        flink.baton.dev/revision: "7bd0564c8e"
        flink.baton.dev/uid: "6f1c2a9e-0b7d-4c53-9a41-2f8e5d7c3b10"
        team: "shop"
        type: "flink-native-kubernetes"
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: "pool"
                operator: "In"
                values:
                - "flink"
      containers:
      - args:
        - "bash"
        - "/opt/baton/cluster/launch.sh"
        - "submitter"
        command:
        - "/start-$$(HOME).sh"
        env:
        - name: "REGION"
          value: "north"
        - name: "BATON_POD_UID"
          valueFrom:
            fieldRef:
              apiVersion: "v1"
              fieldPath: "metadata.uid"
        - name: "BATON_HEAP_BYTES"
          value: "1140850688"
        image: "example.com/orders:7"
        imagePullPolicy: "Always"
        name: "flink-main-container"
        ports:
        - containerPort: 8079
          name: "baton-gate"
        resources:
          limits:
            ephemeral-storage: "5Gi"
            cpu: "1"
            memory: "1536Mi"
          requests:
            cpu: "250m"
            memory: "1536Mi"
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - "ALL"
          runAsGroup: 9999
          runAsNonRoot: true
          runAsUser: 9999
        terminationMessagePolicy: "FallbackToLogsOnError"
        volumeMounts:
        - mountPath: "/tmp"
          name: "scratch"
        - mountPath: "/opt/baton/cluster"
          name: "baton-cluster"
        - mountPath: "/opt/baton/conf"
          name: "baton-conf"
        - mountPath: "/opt/baton/secrets"
          name: "baton-secrets"
        - mountPath: "/opt/baton/tls"
          name: "baton-tls"
        - mountPath: "/etc/passwd"
          name: "baton-passwd"
          subPath: "passwd"
        - mountPath: "/opt/baton/attempt"
          name: "baton-attempt"
      - image: "example.com/shipper:1"
        name: "log-shipper"
      enableServiceLinks: false
      initContainers:
      - image: "example.com/fetch:1"
        name: "fetch"
      priorityClassName: "streaming"
      restartPolicy: "Never"
      securityContext:
        seccompProfile:
          type: "RuntimeDefault"
      serviceAccountName: "orders"
      terminationGracePeriodSeconds: 20
      volumes:
      - emptyDir: {}
        name: "scratch"
      - configMap:
          name: "orders-f2050-3"
        name: "baton-cluster"
      - emptyDir:
          medium: "Memory"
        name: "baton-conf"
      - name: "baton-secrets"
        projected:
          sources:
          - secret:
              items:
              - key: "secret"
                path: "0"
              name: "storage"
          - secret:
              items:
              - key: "id"
                path: "1"
              name: "storage"
      - name: "baton-tls"
        secret:
          secretName: "orders-f2050-3-tls"
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: "v1"
              fieldPath: "metadata.annotations['flink.baton.dev/passwd']"
            path: "passwd"
        name: "baton-passwd"
      - configMap:
          name: "orders-f2050-7-submitter"
        name: "baton-attempt"
