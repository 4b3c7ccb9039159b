{{- define "baton.defaults" -}}
{{- $defaults := dict }}
{{- if and .Values.jobServiceAccount.create .Values.watchNamespaces }}
  {{- $without := .Values.watchNamespaces }}
  {{- range include "baton.jobNamespaces" . | fromJsonArray }}
    {{- $without = without $without . }}
  {{- end }}
  {{- if not $without }}
    {{- $_ := set $defaults "serviceAccount" .Values.jobServiceAccount.name }}
  {{- end }}
{{- end }}
{{- range $key, $value := .Values.defaults }}
  {{- if $value }}
    {{- $_ := set $defaults $key $value }}
  {{- end }}
{{- end }}
{{- if (.Values.monitoring).flinkReporter }}
  {{- $reporter := dict "metrics.reporter.prom.factory.class" "org.apache.flink.metrics.prometheus.PrometheusReporterFactory" "metrics.reporter.prom.port" "9249" }}
  {{- $_ := set $defaults "flinkConfiguration" (merge (deepCopy ($defaults.flinkConfiguration | default dict)) $reporter) }}
{{- end }}
{{- toYaml $defaults }}
{{- end -}}

apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "baton.name" . }}-defaults
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "baton.labels" . | nindent 4 }}
data:
  defaults.yaml: |
    {{- include "baton.defaults" . | nindent 4 }}
