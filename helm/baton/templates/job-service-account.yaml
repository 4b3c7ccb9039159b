{{- $account := .Values.jobServiceAccount }}
{{- if $account.create }}
{{- range include "baton.jobNamespaces" . | fromJsonArray }}
{{- /* Somebody else's account is left alone. `helm template` looks nothing up, so it always renders them all. */}}
{{- $existing := lookup "v1" "ServiceAccount" . $account.name }}
{{- $owner := dig "metadata" "annotations" dict $existing }}
{{- $ours := and (eq (get $owner "meta.helm.sh/release-name") $.Release.Name) (eq (get $owner "meta.helm.sh/release-namespace") $.Release.Namespace) }}
{{- if or (not $existing) $ours }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $account.name | quote }}
  namespace: {{ quote . }}
  labels:
    {{- include "baton.labels" $ | nindent 4 }}
  annotations:
    # Jobs outlive an uninstall, and their pods cannot restart without it.
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    {{- with $account.annotations }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
{{- if and $account.highAvailability $.Values.rbac.create }}
{{- $namespace := . }}
{{- $name := printf "%s-high-availability" $account.name }}
{{- range list "Role" "RoleBinding" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ . }}
metadata:
  name: {{ quote $name }}
  namespace: {{ quote $namespace }}
  labels:
    {{- include "baton.labels" $ | nindent 4 }}
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
{{- if eq . "Role" }}
rules:
  # Elect a leading JobManager, and keep the pointers to jobs and checkpoints for the next.
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, list, watch, create, update, patch, delete]
{{- else }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: {{ quote $name }}
subjects:
  - kind: ServiceAccount
    name: {{ $account.name | quote }}
    namespace: {{ quote $namespace }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
