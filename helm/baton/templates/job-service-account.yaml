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
{{- end }}
{{- end }}
{{- end }}
