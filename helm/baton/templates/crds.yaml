{{- /* Not in crds/, which `helm upgrade` never touches. */}}
{{- if .Values.crds.install }}
{{- range $path, $_ := .Files.Glob "files/*.yml" }}
{{- $crd := $.Files.Get $path | fromYaml }}
{{- /* Deleting a CRD deletes every job. */}}
{{- $_ := set $crd.metadata "annotations" (dict "helm.sh/resource-policy" "keep" "argocd.argoproj.io/sync-options" "Prune=false,Delete=false") }}
{{- $_ := set $crd.metadata "labels" (include "baton.labels" $ | fromYaml) }}
{{- /* The server drops `priority: 0`, which GitOps tools would show as a lasting diff. */}}
{{- range $crd.spec.versions }}
  {{- range .additionalPrinterColumns }}
    {{- if not .priority }}
      {{- $_ := unset . "priority" }}
    {{- end }}
  {{- end }}
{{- end }}
---
{{ toYaml $crd }}
{{- end }}
{{- end }}
