{{- $account := .Values.jobServiceAccount }}
{{- if $account.create }}
{{- $users := list }}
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
{{- if include "baton.boundJobAccount" $ }}
{{- $users = append $users (printf "system:serviceaccount:%s:%s" . $account.name) }}
---
# The operator binds it for each highly available cluster.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ printf "%s-high-availability" $account.name | quote }}
  namespace: {{ quote . }}
  labels:
    {{- include "baton.labels" $ | nindent 4 }}
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
rules:
  # Elect a leading JobManager, and keep the pointers to jobs and checkpoints for the next.
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, list, watch, create, update, patch, delete]
{{- end }}
{{- end }}
{{- end }}
{{- if $users }}
{{- range list "ValidatingAdmissionPolicy" "ValidatingAdmissionPolicyBinding" }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: {{ . }}
metadata:
  name: {{ include "baton.name" $ }}-jobs
  labels:
    {{- include "baton.labels" $ | nindent 4 }}
  annotations:
    # The Role outlives an uninstall, and so must its limit.
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
{{- if eq . "ValidatingAdmissionPolicy" }}
  # A Role cannot name ConfigMaps by a pattern. A pod's token names its pod, and so its cluster.
  matchConstraints:
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [configmaps]
        operations: [CREATE, UPDATE, DELETE]
  matchConditions:
    - name: job-account
      expression: {{ printf "request.userInfo.username in %s" (toJson $users) | quote }}
    # Pods that are not Baton's may share the account, such as those of another Flink operator.
    - name: not-a-foreign-pod
      expression: request.userInfo.?extra[?'authentication.kubernetes.io/pod-name'].orValue([''])[0].matches('^$|-[0-9a-f]{5}-[0-9]+-(jm|tm|submitter|sweeper)-')
  variables:
    - name: configMap
      expression: "(object != null ? object : oldObject).metadata.name"
    - name: pod
      expression: request.userInfo.?extra[?'authentication.kubernetes.io/pod-name'].orValue([''])[0]
    - name: cluster
      expression: "variables.pod.matches('-jm-[0-9]+$') ? variables.pod.substring(0, variables.pod.lastIndexOf('-jm-')) : ''"
  validations:
    - expression: variables.cluster != '' && variables.configMap.matches('^' + variables.cluster + '-(cluster|[0-9a-f]{32})-config-map$')
      reason: Forbidden
      message: With the jobs' account, only a JobManager may write ConfigMaps, and only those of its own cluster's high availability.
{{- else }}
  policyName: {{ include "baton.name" $ }}-jobs
  validationActions: [Deny]
{{- end }}
{{- end }}
{{- end }}
{{- end }}
