{{- $policy := .Values.networkPolicy }}
{{- if $policy.enabled -}}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "baton.metadata" (list $ "operator") | nindent 2 }}
  namespace: {{ .Release.Namespace | quote }}
spec:
  podSelector:
    matchLabels:
      {{- include "baton.selector" (list $ "operator") | nindent 6 }}
  policyTypes: [Ingress]
  {{- with $policy.metricsFrom }}
  ingress:
    - ports:
        - {port: metrics, protocol: TCP}
      from:
        {{- toYaml . | nindent 8 }}
  {{- end }}
{{- if .Values.webhook.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "baton.metadata" (list $ "webhook") | nindent 2 }}
  namespace: {{ .Release.Namespace | quote }}
spec:
  podSelector:
    matchLabels:
      {{- include "baton.selector" (list $ "webhook") | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports:
        - {port: https, protocol: TCP}
      {{- with $policy.webhookFrom }}
      from:
        {{- toYaml . | nindent 8 }}
      {{- end }}
{{- end }}
{{- range $policy.jobNamespaces | default (include "baton.jobNamespaces" . | fromJsonArray) }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "baton.name" $ }}-jobs
  namespace: {{ quote . }}
  labels:
    {{- include "baton.labels" $ | nindent 4 }}
  annotations:
    # Jobs outlive an uninstall, and must not be exposed by it.
    helm.sh/resource-policy: keep
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/managed-by: baton
  policyTypes: [Ingress]
  ingress:
    # Flink's pods of this namespace among themselves.
    - from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/managed-by: baton
    # The operator, to JobManagers and submitters.
    - from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: {{ $.Release.Namespace | quote }}
          podSelector:
            matchLabels:
              {{- include "baton.selector" (list $ "operator") | nindent 14 }}
      ports:
        - {port: rest, protocol: TCP}
        - {port: baton-gate, protocol: TCP}
    {{- if and ($.Values.monitoring).flinkReporter $policy.metricsFrom }}
    - ports:
        - {port: 9249, protocol: TCP}
      from:
        {{- toYaml $policy.metricsFrom | nindent 8 }}
    {{- end }}
    {{- with $policy.jobIngress }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
{{- end }}
{{- end }}
