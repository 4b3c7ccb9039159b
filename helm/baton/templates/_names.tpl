{{/* The stem of every name. 46 characters leave room for the longest suffix. */}}
{{- define "baton.name" -}}
{{- ternary .Release.Name (printf "%s-baton" .Release.Name) (contains "baton" .Release.Name) | trunc 46 | trimSuffix "-" -}}
{{- end }}

{{- define "baton.labels" -}}
app.kubernetes.io/name: baton
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/version: {{ .Chart.AppVersion | replace "+" "_" | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* Takes (list $ component). */}}
{{- define "baton.selector" -}}
app.kubernetes.io/name: baton
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{/* The name and labels of a component's object. Takes (list $ component). */}}
{{- define "baton.metadata" -}}
name: {{ include "baton.name" (first .) }}-{{ last . }}
labels:
  {{- include "baton.labels" (first .) | nindent 2 }}
  app.kubernetes.io/component: {{ last . }}
{{- end }}

{{/* Where jobs are expected, as a JSON array. */}}
{{- define "baton.jobNamespaces" -}}
{{- .Values.jobServiceAccount.namespaces | default .Values.watchNamespaces | default (list "default" .Release.Namespace) | uniq | toJson -}}
{{- end }}

{{/* The jobs' account, if the operator is to give it rights for high availability. */}}
{{- define "baton.boundJobAccount" -}}
{{- if and .Values.jobServiceAccount.create .Values.jobServiceAccount.highAvailability .Values.rbac.create }}
{{- .Values.jobServiceAccount.name }}
{{- end }}
{{- end }}
