---
apiVersion: "v1"
kind: "ConfigMap"
metadata:
  labels:
    app.kubernetes.io/instance: "orders"
    app.kubernetes.io/managed-by: "baton"
    flink.baton.dev/cluster: "3"
    flink.baton.dev/revision: "a3c6d036a5"
    flink.baton.dev/uid: "6f1c2a9e-0b7d-4c53-9a41-2f8e5d7c3b10"
  name: "orders-f2050-3"
  namespace: "shop"
binaryData:
  guard.jar: "AwQ="
data:
  config.yaml: |
    "blob.server.port": "6124"
    "cluster.registration.error-delay": "250"
    "cluster.registration.refused-registration-delay": "1000"
    "completed-application-store.expiration-time": "180 d"
    "env.java.default-opts.all": "--add-exports=java.base/sun.net.util=ALL-UNNAMED --add-exports=java.rmi/sun.rmi.registry=ALL-UNNAMED --add-exports=java.security.jgss/sun.security.krb5=ALL-UNNAMED --add-exports=jdk.compiler/com.sun.tools.javac.api=ALL-UNNAMED --add-exports=jdk.compiler/com.sun.tools.javac.file=ALL-UNNAMED --add-exports=jdk.compiler/com.sun.tools.javac.parser=ALL-UNNAMED --add-exports=jdk.compiler/com.sun.tools.javac.tree=ALL-UNNAMED --add-exports=jdk.compiler/com.sun.tools.javac.util=ALL-UNNAMED --add-opens=java.base/java.io=ALL-UNNAMED --add-opens=java.base/java.lang=ALL-UNNAMED --add-opens=java.base/java.lang.reflect=ALL-UNNAMED --add-opens=java.base/java.net=ALL-UNNAMED --add-opens=java.base/java.nio=ALL-UNNAMED --add-opens=java.base/java.text=ALL-UNNAMED --add-opens=java.base/java.time=ALL-UNNAMED --add-opens=java.base/java.util=ALL-UNNAMED --add-opens=java.base/java.util.concurrent=ALL-UNNAMED --add-opens=java.base/java.util.concurrent.atomic=ALL-UNNAMED --add-opens=java.base/java.util.concurrent.locks=ALL-UNNAMED --add-opens=java.base/sun.nio.ch=ALL-UNNAMED"
    "execution.checkpointing.externalized-checkpoint-retention": "RETAIN_ON_CANCELLATION"
    "jobmanager.bind-host": "0.0.0.0"
    "jobmanager.memory.process.size": "1024m"
    "jobmanager.retrieve-taskmanager-hostname": "false"
    "jobmanager.rpc.address": "orders-f2050-3"
    "jobmanager.rpc.port": "6123"
    "jobmanager.web.address": "0.0.0.0"
    "jobmanager.web.port": "8081"
    "jobmanager.web.submit.enable": "false"
    "jobstore.expiration-time": "15552000"
    "parallelism.default": "1"
    "pipeline.name": "orders"
    "resourcemanager.standalone.start-up-time": "0"
    "rest.address": "orders-f2050-3"
    "rest.async.store-duration": "0"
    "rest.bind-address": "0.0.0.0"
    "rest.bind-port": "8081"
    "rest.cache.checkpoint-statistics.timeout": "0"
    "rest.port": "8081"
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
    "taskmanager.bind-host": "0.0.0.0"
    "taskmanager.data.port": "6121"
    "taskmanager.data.ssl.enabled": "false"
    "taskmanager.memory.process.size": "2048m"
    "taskmanager.net.request-backoff.initial": "10"
    "taskmanager.network.request-backoff.initial": "10"
    "taskmanager.numberOfTaskSlots": "1"
    "taskmanager.rpc.port": "6122"
    "web.cancel.enable": "false"
    "web.port": "8081"
    "web.submit.enable": "false"
  env.java.default-opts.all: "--add-exports=java.base/sun.net.util=ALL-UNNAMED --add-exports=java.rmi/sun.rmi.registry=ALL-UNNAMED\
    \ --add-exports=java.security.jgss/sun.security.krb5=ALL-UNNAMED --add-exports=jdk.compiler/com.sun.tools.javac.api=ALL-UNNAMED\
    \ --add-exports=jdk.compiler/com.sun.tools.javac.file=ALL-UNNAMED --add-exports=jdk.compiler/com.sun.tools.javac.parser=ALL-UNNAMED\
    \ --add-exports=jdk.compiler/com.sun.tools.javac.tree=ALL-UNNAMED --add-exports=jdk.compiler/com.sun.tools.javac.util=ALL-UNNAMED\
    \ --add-opens=java.base/java.io=ALL-UNNAMED --add-opens=java.base/java.lang=ALL-UNNAMED\
    \ --add-opens=java.base/java.lang.reflect=ALL-UNNAMED --add-opens=java.base/java.net=ALL-UNNAMED\
    \ --add-opens=java.base/java.nio=ALL-UNNAMED --add-opens=java.base/java.text=ALL-UNNAMED\
    \ --add-opens=java.base/java.time=ALL-UNNAMED --add-opens=java.base/java.util=ALL-UNNAMED\
    \ --add-opens=java.base/java.util.concurrent=ALL-UNNAMED --add-opens=java.base/java.util.concurrent.atomic=ALL-UNNAMED\
    \ --add-opens=java.base/java.util.concurrent.locks=ALL-UNNAMED --add-opens=java.base/sun.nio.ch=ALL-UNNAMED"
  java.security: |
    # A pod may look up the cluster's Service before it exists. Java would remember that for 10 s.
    networkaddress.cache.negative.ttl=0
  launch.sh: "(the script)"
  token-sha256: "cdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcd"
---
apiVersion: "v1"
kind: "Service"
metadata:
  labels:
    app.kubernetes.io/instance: "orders"
    app.kubernetes.io/managed-by: "baton"
    flink.baton.dev/cluster: "3"
    flink.baton.dev/revision: "a3c6d036a5"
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
    port: 8081
    protocol: "TCP"
    targetPort: 8081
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
    flink.baton.dev/revision: "a3c6d036a5"
    flink.baton.dev/uid: "6f1c2a9e-0b7d-4c53-9a41-2f8e5d7c3b10"
  name: "orders-rest"
  namespace: "shop"
spec:
  ports:
  - name: "rest"
    port: 8081
    protocol: "TCP"
    targetPort: 8081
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
    flink.baton.dev/revision: "a3c6d036a5"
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
        flink.baton.dev/revision: "a3c6d036a5"
        flink.baton.dev/uid: "6f1c2a9e-0b7d-4c53-9a41-2f8e5d7c3b10"
        type: "flink-native-kubernetes"
        flink.baton.dev/guarded: "true"
    spec:
      containers:
      - args:
        - "bash"
        - "/opt/baton/cluster/launch.sh"
        - "jobmanager"
        command:
        - "/docker-entrypoint.sh"
        image: "flink:2.2"
        livenessProbe:
          failureThreshold: 10
          httpGet:
            path: "/config"
            port: "rest"
          periodSeconds: 5
          terminationGracePeriodSeconds: 1
          timeoutSeconds: 5
        name: "flink-main-container"
        ports:
        - containerPort: 8081
          name: "rest"
        - containerPort: 6123
          name: "rpc"
        - containerPort: 6124
          name: "blob"
        resources:
          limits:
            cpu: "1"
            memory: "1Gi"
          requests:
            cpu: "1"
            memory: "1Gi"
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
        - mountPath: "/opt/baton/cluster"
          name: "baton-cluster"
        - mountPath: "/opt/baton/conf"
          name: "baton-conf"
        - mountPath: "/opt/baton/tls"
          name: "baton-tls"
        - mountPath: "/etc/passwd"
          name: "baton-passwd"
          subPath: "passwd"
      enableServiceLinks: false
      restartPolicy: "Always"
      securityContext:
        seccompProfile:
          type: "RuntimeDefault"
      serviceAccountName: "default"
      terminationGracePeriodSeconds: 5
      volumes:
      - configMap:
          name: "orders-f2050-3"
        name: "baton-cluster"
      - emptyDir:
          medium: "Memory"
        name: "baton-conf"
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
    flink.baton.dev/revision: "a3c6d036a5"
    flink.baton.dev/uid: "6f1c2a9e-0b7d-4c53-9a41-2f8e5d7c3b10"
  name: "orders-f2050-3-tm"
  namespace: "shop"
spec:
  podManagementPolicy: "Parallel"
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/component: "taskmanager"
      flink.baton.dev/cluster: "3"
      flink.baton.dev/uid: "6f1c2a9e-0b7d-4c53-9a41-2f8e5d7c3b10"
  serviceName: "orders-f2050-3"
  template:
    metadata:
      annotations:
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
        flink.baton.dev/revision: "a3c6d036a5"
        flink.baton.dev/uid: "6f1c2a9e-0b7d-4c53-9a41-2f8e5d7c3b10"
        type: "flink-native-kubernetes"
    spec:
      containers:
      - args:
        - "bash"
        - "/opt/baton/cluster/launch.sh"
        - "taskmanager"
        command:
        - "/docker-entrypoint.sh"
        env:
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
        image: "flink:2.2"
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
            cpu: "1"
            memory: "2Gi"
          requests:
            cpu: "1"
            memory: "2Gi"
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
        - mountPath: "/opt/baton/cluster"
          name: "baton-cluster"
        - mountPath: "/opt/baton/conf"
          name: "baton-conf"
        - mountPath: "/opt/baton/tls"
          name: "baton-tls"
        - mountPath: "/etc/passwd"
          name: "baton-passwd"
          subPath: "passwd"
        - mountPath: "/opt/baton/staging"
          name: "baton-staging"
      enableServiceLinks: false
      restartPolicy: "Always"
      securityContext:
        seccompProfile:
          type: "RuntimeDefault"
      serviceAccountName: "default"
      terminationGracePeriodSeconds: 5
      volumes:
      - configMap:
          name: "orders-f2050-3"
        name: "baton-cluster"
      - emptyDir:
          medium: "Memory"
        name: "baton-conf"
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
    flink.baton.dev/revision: "a3c6d036a5"
    flink.baton.dev/uid: "6f1c2a9e-0b7d-4c53-9a41-2f8e5d7c3b10"
  name: "orders-f2050-7-submitter"
  namespace: "shop"
binaryData:
  submitter.jar: "AQI="
data:
  attempt.json: "{\"format\":1,\"namespace\":\"shop\",\"name\":\"orders\",\"uid\"\
    :\"6f1c2a9e-0b7d-4c53-9a41-2f8e5d7c3b10\",\"number\":7,\"jobId\":\"0123456789abcdef0123456789abcdef\"\
    ,\"port\":8079,\"restAddress\":\"orders-f2050-3\",\"restPort\":8081,\"blobPort\"\
    :6124,\"keepAlive\":false,\"sharedCluster\":false,\"guardedCluster\":true,\"privatePaths\"\
    :[],\"options\":{\"parallelism.default\":\"1\"},\"tokenSha256\":\"abababababababababababababababababababababababababababababababab\"\
    ,\"keepsState\":true,\"initialPath\":null,\"ranBefore\":false,\"newestTestedFlink\"\
    :\"2.3\",\"kubernetes\":[\"mark\"],\"args\":[],\"jar\":\"/opt/flink/usrlib/job.jar\"\
    ,\"entryClass\":null}"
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
    flink.baton.dev/revision: "a3c6d036a5"
    flink.baton.dev/uid: "6f1c2a9e-0b7d-4c53-9a41-2f8e5d7c3b10"
  name: "orders-f2050-7-submitter"
  namespace: "shop"
spec:
  backoffLimit: 0
  template:
    metadata:
      annotations:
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
        flink.baton.dev/revision: "a3c6d036a5"
        flink.baton.dev/uid: "6f1c2a9e-0b7d-4c53-9a41-2f8e5d7c3b10"
        type: "flink-native-kubernetes"
    spec:
      containers:
      - args:
        - "bash"
        - "/opt/baton/cluster/launch.sh"
        - "submitter"
        command:
        - "/docker-entrypoint.sh"
        env:
        - name: "BATON_POD_UID"
          valueFrom:
            fieldRef:
              apiVersion: "v1"
              fieldPath: "metadata.uid"
        - name: "BATON_HEAP_BYTES"
          value: "603979776"
        image: "flink:2.2"
        name: "flink-main-container"
        ports:
        - containerPort: 8079
          name: "baton-gate"
        resources:
          limits:
            cpu: "1"
            memory: "1Gi"
          requests:
            cpu: "1"
            memory: "1Gi"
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
        - mountPath: "/opt/baton/cluster"
          name: "baton-cluster"
        - mountPath: "/opt/baton/conf"
          name: "baton-conf"
        - mountPath: "/opt/baton/tls"
          name: "baton-tls"
        - mountPath: "/etc/passwd"
          name: "baton-passwd"
          subPath: "passwd"
        - mountPath: "/opt/baton/attempt"
          name: "baton-attempt"
      enableServiceLinks: false
      restartPolicy: "Never"
      securityContext:
        seccompProfile:
          type: "RuntimeDefault"
      serviceAccountName: "default"
      terminationGracePeriodSeconds: 5
      volumes:
      - configMap:
          name: "orders-f2050-3"
        name: "baton-cluster"
      - emptyDir:
          medium: "Memory"
        name: "baton-conf"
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
