# One image holds the operator and the webhook.
image:
  # A published chart names the published image here.
  repository: baton
  # Empty: the chart's appVersion.
  tag: ""
  # sha256:..., which wins over the tag.
  digest: ""
  pullPolicy: IfNotPresent
# For example [{name: registry-login}].
imagePullSecrets: []

# The namespaces whose FlinkDeployments this release runs. Empty: all of them, with a ClusterRole.
# Otherwise the operator gets a Role in each and nothing cluster-wide. They must exist.
watchNamespaces: []
# Run only the FlinkDeployments that match, written as for `kubectl get -l`: "team=payments,tier!=test".
# One that matches no release is neither validated nor run. Move a job to another release only while it is Ready,
# because a submitter answers only to the operator that started it.
labelSelector: ""

# What every FlinkDeployment starts from; its own spec wins. A change here restarts no job:
# each takes the new defaults with its next upgrade.
defaults:
  flinkConfiguration: {}
  podTemplate: {}
  # For specs that name no serviceAccount. Empty: jobServiceAccount.name if watchNamespaces is a list
  # and the chart creates that account in all of them, otherwise the namespace's default account.
  serviceAccount: ""

# An account for Flink's pods. It is kept on uninstall, and one that exists already is left alone.
jobServiceAccount:
  create: true
  name: flink
  # Empty: watchNamespaces, or `default` and the release's namespace when watching all.
  namespaces: []
  # For example the binding to a cloud identity.
  annotations: {}
  # Gives it what Flink's Kubernetes high availability needs, while a cluster in its namespace uses that: it reads
  # the namespace's ConfigMaps, and each JobManager writes those of its own cluster. Nothing else needs a permission.
  highAvailability: true

crds:
  # Install and upgrade the CRD, which is kept on uninstall. Turn off for all but one release in a cluster.
  install: true

rbac:
  # Turn off to grant the rules of templates/*-rbac.yaml yourself.
  create: true
  # The names of the Secrets that the operator may read in the namespaces that it watches, for spec.upgradeOnChange.secrets.
  readableSecrets: []

operator:
  # One leads and the others stand by. With 0, jobs run on and nothing is upgraded or recovered.
  replicas: 2
  # Without it there can be only one replica, and it is stopped before its successor starts.
  leaderElection: true
  # For jobs with TLS on Flink's REST port: a Secret in the release's namespace with their authorities
  # as ca.crt and, for mutual TLS, the operator's tls.crt and RSA tls.key. All are PEM.
  flinkTlsSecret: ""
  # How many deployments may have two clusters for an upgrade at a time. The others wait their turn;
  # first starts, recoveries and rollbacks never do. 0: no limit.
  maxConcurrentUpgrades: 20
  # ERROR, WARN, INFO, DEBUG or TRACE.
  logLevel: INFO
  # text or json.
  logFormat: text
  jvmOptions:
    - -XX:MaxRAMPercentage=66
    # A heap that grows with the fleet and no further, and native memory that is handed back.
    - -Xms24m
    - -XX:NewRatio=5
    - -XX:MaxNewSize=32m
    - -XX:MinHeapFreeRatio=20
    - -XX:MaxHeapFreeRatio=30
    - -XX:-ShrinkHeapInSteps
    - -XX:TrimNativeHeapInterval=10000
    - -XX:+UseSerialGC
    # Machine code only for what runs often, and without the optimizing compiler's memory.
    - -XX:TieredStopAtLevel=1
    - -XX:CompileThresholdScaling=3
    - -Dsun.reflect.inflationThreshold=2000
  # No CPU limit: throttling would lengthen the gap of an upgrade.
  resources:
    requests:
      cpu: 50m
      memory: 256Mi
    limits:
      memory: 512Mi
  # Lets a drain take one replica at a time. Made only for two or more replicas.
  podDisruptionBudget: true
  serviceAccountAnnotations: {}
  podLabels: {}
  podAnnotations: {}
  priorityClassName: ""
  nodeSelector: {}
  tolerations: []
  affinity: {}
  # Empty: prefer different nodes.
  topologySpreadConstraints: []
  extraEnv: []
  extraVolumes: []
  extraVolumeMounts: []

webhook:
  # Without it the operator still validates, and reports in the resource's status.
  # Turning it or certManager on or off refuses spec changes for some seconds, as does `helm upgrade --force-replace`.
  enabled: true
  replicas: 2
  # What happens to a spec change while no replica answers: Fail refuses it, Ignore admits it.
  failurePolicy: Fail
  timeoutSeconds: 10
  port: 9443
  # Where the API servers cannot reach pods' addresses. Each replica then needs a node of its own, with that port free.
  # The namespace must allow it. Keep two replicas, because an old pod then stops before its successor starts.
  hostNetwork: false
  # The webhook makes and rotates it, in the Secret that ends in -webhook-tls.
  certificate:
    # Of each certificate, in s, m or h; at least 30s (1h with cert-manager). It is replaced halfway through.
    lifetime: 2160h
    certManager:
      # Take the certificate from cert-manager instead of making it.
      enabled: false
      # For example {kind: ClusterIssuer, name: internal-ca}; it must fill ca.crt. Empty: a CA of the chart's own.
      # Prefer a CA to a self-signed issuer, with which each renewal changes the published bundle.
      issuerRef: {}
  # The rest is as for the operator.
  logLevel: INFO
  logFormat: text
  jvmOptions:
    - -XX:MaxRAMPercentage=55
    - -XX:+UseSerialGC
    - -XX:TieredStopAtLevel=1
  # The CPU request is its share of a busy node, where it must still answer an eviction in time.
  resources:
    requests:
      cpu: 100m
      memory: 160Mi
    limits:
      memory: 320Mi
  podDisruptionBudget: true
  serviceAccountAnnotations: {}
  podLabels: {}
  podAnnotations: {}
  priorityClassName: ""
  nodeSelector: {}
  tolerations: []
  affinity: {}
  topologySpreadConstraints: []
  extraEnv: []
  extraVolumes: []
  extraVolumeMounts: []

monitoring:
  # The next two need the Prometheus operator's CRDs. Their labels are those that your Prometheus selects.
  serviceMonitor:
    enabled: false
    labels: {}
    interval: 30s
  alerts:
    enabled: false
    labels: {}
  # A ConfigMap, with the label that Grafana's sidecar looks for.
  dashboard:
    enabled: false
    labels:
      grafana_dashboard: "1"
  # Turns on Flink's own Prometheus reporter, on port 9249, in each job with its next upgrade.
  # With serviceMonitor.enabled, a PodMonitor scrapes it.
  flinkReporter: false

# For both processes; they pass the `restricted` Pod Security level.
# On OpenShift, the namespace's user replaces 65532, and OpenShift adds the seccomp profile.
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  seccompProfile:
    type: RuntimeDefault
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]

# Limits who can connect to Baton's pods and to Flink's. Outgoing traffic is not limited.
networkPolicy:
  enabled: false
  # Peers that may read the operator's metrics and, with monitoring.flinkReporter, Flink's. Empty: none.
  metricsFrom: []
  # Peers that may call the webhook: the API servers. Empty: anyone, as their addresses differ by platform.
  webhookFrom: []
  # Where to protect Flink's pods. Empty: as jobServiceAccount.namespaces.
  jobNamespaces: []
  # Further ingress rules for Flink's pods, such as for the UI or a metrics port.
  jobIngress: []
