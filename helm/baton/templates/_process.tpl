{{/*
What the operator and the webhook have in common. Each takes (list $ component).
Nothing empty is rendered: the server would drop it, and GitOps tools would show that as a diff.
*/}}

{{- define "baton.podMetadata" -}}
{{- $ := first . }}{{ $values := index $.Values (last .) -}}
labels:
  {{- merge (include "baton.selector" . | fromYaml) (include "baton.labels" $ | fromYaml) ($values.podLabels | default dict) | toYaml | nindent 2 }}
annotations:
  # The defaults are read at start.
  checksum/defaults: {{ include "baton.defaults" $ | sha256sum | quote }}
  {{- with $values.podAnnotations }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
{{- end }}

{{/*
podSecurityContext, but on OpenShift without the parts of its default that restricted-v2 or anyuid refuses. Takes $.
`helm template` reads no namespace, and neither does an install that creates it. OpenShift then fills in the user.
*/}}
{{- define "baton.podSecurityContext" -}}
{{- $context := deepCopy (.Values.podSecurityContext | default dict) }}
{{- $openShift := .Capabilities.APIVersions.Has "security.openshift.io/v1" }}
{{- $namespace := dict }}
{{- /* Whoever may grant the operator's rules may read the namespace. */}}
{{- if .Values.rbac.create }}
  {{- $namespace = lookup "v1" "Namespace" "" .Release.Namespace }}
{{- end }}
{{- $firstUser := dig "metadata" "annotations" "openshift.io/sa.scc.uid-range" "" $namespace | regexFind "^[0-9]+" }}
{{- if or $openShift $firstUser }}
  {{- if eq (int $context.runAsGroup) 65532 }}
    {{- $_ := unset $context "runAsGroup" }}
  {{- end }}
  {{- if eq (int $context.runAsUser) 65532 }}
    {{- $_ := unset $context "runAsUser" }}
    {{- if $firstUser }}
      {{- $_ := set $context "runAsUser" (int64 $firstUser) }}
    {{- end }}
  {{- end }}
  {{- $level := dig "metadata" "labels" "pod-security.kubernetes.io/enforce" "" $namespace }}
  {{- if and (eq (($context.seccompProfile).type | default "") "RuntimeDefault") (ne $level "restricted") }}
    {{- $_ := unset $context "seccompProfile" }}
  {{- end }}
{{- end }}
{{- with $context }}
securityContext:
  {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}

{{- define "baton.pod" -}}
{{- $ := first . }}{{ $values := index $.Values (last .) -}}
serviceAccountName: {{ include "baton.name" $ }}-{{ last . }}
enableServiceLinks: false
{{- include "baton.podSecurityContext" $ }}
{{- if $values.hostNetwork }}
hostNetwork: true
dnsPolicy: ClusterFirstWithHostNet
{{- end }}
{{- range $field, $value := merge (pick $values "priorityClassName" "nodeSelector" "tolerations" "affinity" "topologySpreadConstraints") (dict "imagePullSecrets" $.Values.imagePullSecrets) }}
{{- if $value }}
{{ dict $field $value | toYaml }}
{{- end }}
{{- end }}
{{- if not $values.topologySpreadConstraints }}
topologySpreadConstraints:
  - maxSkew: 1
    topologyKey: kubernetes.io/hostname
    whenUnsatisfiable: ScheduleAnyway
    labelSelector:
      matchLabels:
        {{- include "baton.selector" . | nindent 8 }}
{{- end }}
volumes:
  - name: defaults
    configMap:
      name: {{ include "baton.name" $ }}-defaults
  - name: tmp
    emptyDir:
      sizeLimit: 64Mi
  {{- with $values.flinkTlsSecret }}
  - name: flink-tls
    secret:
      secretName: {{ quote . }}
  {{- end }}
  {{- with $values.extraVolumes }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
{{- end }}

{{/* Ends with `env`, to which the caller adds its own. */}}
{{- define "baton.container" -}}
{{- $ := first . }}{{ $values := index $.Values (last .) }}{{ $image := $.Values.image -}}
name: {{ last . }}
{{- if $image.digest }}
image: {{ printf "%s@%s" $image.repository $image.digest | quote }}
{{- else }}
image: {{ printf "%s:%s" $image.repository ($image.tag | default $.Chart.AppVersion | toString) | quote }}
{{- end }}
imagePullPolicy: {{ $image.pullPolicy }}
command:
  - java
  - -XX:+ExitOnOutOfMemoryError
  {{- range $values.jvmOptions }}
  - {{ quote . }}
  {{- end }}
  {{- if eq ($values.logFormat | default "") "json" }}
  - -Dlogback.configurationFile=logback-json.xml
  {{- end }}
  - -cp
  - /opt/baton/lib/*:/opt/baton/{{ last . }}/*
  - {{ get (dict "operator" "dev.baton.operator.process.OperatorMain" "webhook" "dev.baton.webhook.WebhookMain") (last .) }}
terminationMessagePolicy: FallbackToLogsOnError
{{- with $values.resources }}
resources:
  {{- toYaml . | nindent 2 }}
{{- end }}
{{- with $.Values.securityContext }}
securityContext:
  {{- toYaml . | nindent 2 }}
{{- end }}
volumeMounts:
  - name: defaults
    mountPath: /etc/baton
    readOnly: true
  - name: tmp
    mountPath: /tmp
  {{- if $values.flinkTlsSecret }}
  - name: flink-tls
    mountPath: /etc/baton-flink-tls
    readOnly: true
  {{- end }}
  {{- with $values.extraVolumeMounts }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
env:
  # Each further arena of the C library keeps memory that the JVM has freed.
  - name: MALLOC_ARENA_MAX
    value: "2"
  {{- with $values.extraEnv }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
  - name: BATON_NAMESPACE
    value: {{ $.Release.Namespace | quote }}
  - name: BATON_DEFAULTS_FILE
    value: /etc/baton/defaults.yaml
  - name: BATON_LOG_LEVEL
    value: {{ $values.logLevel }}
{{- end }}

{{- define "baton.serviceAccount" -}}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "baton.metadata" . | nindent 2 }}
  namespace: {{ (first .).Release.Namespace | quote }}
  {{- with (index (first .).Values (last .)).serviceAccountAnnotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}

{{- define "baton.podDisruptionBudget" -}}
{{- $values := index (first .).Values (last .) }}
{{- if and $values.podDisruptionBudget (gt (int $values.replicas) 1) -}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "baton.metadata" . | nindent 2 }}
  namespace: {{ (first .).Release.Namespace | quote }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "baton.selector" . | nindent 6 }}
{{- end }}
{{- end }}
