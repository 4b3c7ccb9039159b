{{/*
A role and its binding to a component's account: a Role if there is a namespace, otherwise a ClusterRole.
Takes (dict "root" $ "component" ... "suffix" ... "namespace" ... "rules" <YAML text>).
*/}}
{{- define "baton.grant" -}}
{{- $account := printf "%s-%s" (include "baton.name" .root) .component }}
{{- $name := printf "%s%s" $account (.suffix | default "") }}
{{- $kind := ternary "ClusterRole" "Role" (empty .namespace) }}
{{- range list $kind (printf "%sBinding" $kind) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ . }}
metadata:
  name: {{ $name }}
  {{- with $.namespace }}
  namespace: {{ quote . }}
  {{- end }}
  labels:
    {{- include "baton.labels" $.root | nindent 4 }}
{{- if eq . $kind }}
rules:
  {{- $.rules | trim | nindent 2 }}
{{- else }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ $kind }}
  name: {{ $name }}
subjects:
  - kind: ServiceAccount
    name: {{ $account }}
    namespace: {{ $.root.Release.Namespace | quote }}
{{- end }}
{{- end }}
{{- end }}
