{{/* A label selector in kubectl's syntax, as the matchExpressions that a webhook configuration takes. */}}
{{- define "baton.matchExpressions" -}}
{{- $key := "[A-Za-z0-9][-A-Za-z0-9_./]*" }}
{{- $value := "[-A-Za-z0-9_.]*" }}
{{- $expressions := list }}
{{- range regexFindAll "[^,(]*\\([^)]*\\)[^,]*|[^,]+" . -1 }}
  {{- $term := trim . }}
  {{- $expression := dict "key" (regexFind $key $term) }}
  {{- if regexMatch (printf "^!?\\s*%s$" $key) $term }}
    {{- $_ := set $expression "operator" (ternary "DoesNotExist" "Exists" (hasPrefix "!" $term)) }}
  {{- else if regexMatch (printf "^%s\\s*(==?|!=)\\s*%s$" $key $value) $term }}
    {{- $_ := set $expression "operator" (ternary "NotIn" "In" (contains "!=" $term)) }}
    {{- $_ := set $expression "values" (splitList "=" $term | last | trim | list) }}
  {{- else if regexMatch (printf "^%s\\s+(in|notin)\\s*\\((\\s*%s\\s*,)*\\s*%s\\s*\\)$" $key $value $value) $term }}
    {{- $_ := set $expression "operator" (ternary "NotIn" "In" (regexMatch "\\snotin\\s*\\(" $term)) }}
    {{- $_ := set $expression "values" (splitList "(" $term | last | trimSuffix ")" | nospace | splitList ",") }}
  {{- else }}
    {{- fail (printf "labelSelector: cannot read %q. Write terms such as team=a, team!=a, team, !team or team in (a,b), separated by commas." $term) }}
  {{- end }}
  {{- $expressions = append $expressions $expression }}
{{- end }}
{{- toYaml $expressions }}
{{- end }}
