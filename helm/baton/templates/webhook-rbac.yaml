{{- define "baton.webhook.clusterRules" }}
# See which certificates the API server trusts for this webhook{{ if not .Values.webhook.certificate.certManager.enabled }}, and publish new ones{{ end }}.
- apiGroups: [admissionregistration.k8s.io]
  resources: [validatingwebhookconfigurations]
  resourceNames: [{{ include "baton.name" . }}-webhook]
  verbs: [get, list, watch{{ if not .Values.webhook.certificate.certManager.enabled }}, update{{ end }}]
{{- end }}

{{- define "baton.webhook.watchedRules" }}
# See whose pod is to be evicted, and whether its job is still on its way to other nodes.
- apiGroups: [""]
  resources: [pods]
  verbs: [get]
- apiGroups: [flink.baton.dev]
  resources: [flinkdeployments, flinksessionjobs]
  verbs: [get]
# Tell the operator of the eviction, in a condition of the pod.
- apiGroups: [""]
  resources: [pods/status]
  verbs: [patch]
{{- end }}

{{- define "baton.webhook.ownRules" }}
{{- if .Values.webhook.certificate.certManager.enabled }}
# Read the certificate that cert-manager issues. No other Secret is readable.
- apiGroups: [""]
  resources: [secrets]
  resourceNames: [{{ include "baton.name" . }}-webhook-issued]
  verbs: [get]
{{- else }}
# Share certificates between the replicas. No other Secret is readable.
- apiGroups: [""]
  resources: [secrets]
  resourceNames: [{{ include "baton.name" . }}-webhook-tls]
  verbs: [get, update]
{{- end }}
{{- end }}

{{- if .Values.webhook.enabled }}
{{- include "baton.serviceAccount" (list $ "webhook") }}
{{- if .Values.rbac.create }}
{{- include "baton.grant" (dict "root" $ "component" "webhook" "rules" (include "baton.webhook.clusterRules" $)) }}
{{- range .Values.watchNamespaces | default (list "") }}
{{- include "baton.grant" (dict "root" $ "component" "webhook" "suffix" "-evictions" "namespace" . "rules" (include "baton.webhook.watchedRules" $)) }}
{{- end }}
{{- include "baton.grant" (dict "root" $ "component" "webhook" "suffix" "-own" "namespace" .Release.Namespace "rules" (include "baton.webhook.ownRules" $)) }}
{{- end }}
{{- end }}
