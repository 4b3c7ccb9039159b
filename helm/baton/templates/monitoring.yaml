{{- $operator := list $ "operator" }}
{{- $name := include "baton.name" . }}
{{- /* An upgrade with --reuse-values may come from a release without this block. */}}
{{- $monitoring := .Values.monitoring | default dict }}
{{- if ($monitoring.serviceMonitor).enabled }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "baton.metadata" $operator | nindent 2 }}
  namespace: {{ .Release.Namespace | quote }}
spec:
  clusterIP: None
  # An operator that is not ready is the one to look at.
  publishNotReadyAddresses: true
  selector:
    {{- include "baton.selector" $operator | nindent 4 }}
  ports:
    - {name: metrics, port: 8080, targetPort: metrics, protocol: TCP}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ $name }}-operator
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- merge (include "baton.labels" . | fromYaml) ($monitoring.serviceMonitor.labels | default dict) | toYaml | nindent 4 }}
spec:
  selector:
    matchLabels:
      {{- include "baton.selector" $operator | nindent 6 }}
  endpoints:
    - port: metrics
      interval: {{ $monitoring.serviceMonitor.interval | default "30s" }}
      # The label `namespace` is the job's, not the operator's.
      honorLabels: true
{{- if $monitoring.flinkReporter }}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: {{ $name }}-jobs
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- merge (include "baton.labels" . | fromYaml) ($monitoring.serviceMonitor.labels | default dict) | toYaml | nindent 4 }}
spec:
  namespaceSelector:
    {{- ternary (dict "any" true) (dict "matchNames" .Values.watchNamespaces) (empty .Values.watchNamespaces) | toYaml | nindent 4 }}
  selector:
    matchLabels:
      app.kubernetes.io/managed-by: baton
    matchExpressions:
      - {key: app.kubernetes.io/component, operator: In, values: [jobmanager, taskmanager]}
  podMetricsEndpoints:
    # The pods do not declare the reporter's port, so the target of their RPC port is pointed at it.
    - port: rpc
      interval: {{ $monitoring.serviceMonitor.interval | default "30s" }}
      relabelings:
        - {sourceLabels: [__meta_kubernetes_pod_ip], regex: "([^:]+)", targetLabel: __address__, replacement: "$1:9249", action: replace}
        - {sourceLabels: [__meta_kubernetes_pod_ip], regex: "(.*:.*)", targetLabel: __address__, replacement: "[$1]:9249", action: replace}
        - {sourceLabels: [__meta_kubernetes_pod_label_app_kubernetes_io_instance], targetLabel: name, action: replace}
{{- end }}
{{- end }}
{{- if ($monitoring.alerts).enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- merge (include "baton.labels" . | fromYaml) ($monitoring.alerts.labels | default dict) | toYaml | nindent 4 }}
spec:
  {{- .Files.Get "monitoring/alerts.yaml" | nindent 2 }}
{{- end }}
{{- if ($monitoring.dashboard).enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $name }}-dashboard
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- merge (include "baton.labels" . | fromYaml) ($monitoring.dashboard.labels | default dict) | toYaml | nindent 4 }}
data:
  baton.json: |
    {{- .Files.Get "monitoring/dashboard.json" | trim | nindent 4 }}
{{- end }}
