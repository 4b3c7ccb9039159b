{{- define "baton.operator.watchedRules" }}
# Read the specs, and add and remove the finalizer.
- apiGroups: [flink.baton.dev]
  resources: [flinkdeployments, flinksessionjobs]
  verbs: [get, list, watch, patch]
# Record each step before taking it, and report conditions.
- apiGroups: [flink.baton.dev]
  resources: [flinkdeployments/status, flinksessionjobs/status]
  verbs: [update]
# Set blockOwnerDeletion on what they own, where the cluster checks owner references.
- apiGroups: [flink.baton.dev]
  resources: [flinkdeployments/finalizers, flinksessionjobs/finalizers]
  verbs: [update]
# Serve requests for snapshots, list those that Baton takes, and delete those that retention gives up.
- apiGroups: [flink.baton.dev]
  resources: [flinkstatesnapshots]
  verbs: [get, list, watch, create, patch, delete]
- apiGroups: [flink.baton.dev]
  resources: [flinkstatesnapshots/status]
  verbs: [update]
# Flink's configuration and the submitter's jar; a failed submitter's log; each cluster's Service and <name>-rest.
- apiGroups: [""]
  resources: [configmaps, services]
  verbs: [get, list, watch, create, update, delete]
# JobManagers and TaskManagers; the versions of a spec that a rollback returns to.
- apiGroups: [apps]
  resources: [statefulsets, controllerrevisions]
  verbs: [get, list, watch, create, update, delete]
# Submitters and sweepers.
- apiGroups: [batch]
  resources: [jobs]
  verbs: [get, list, watch, create, update, delete]
# The way to Flink's UI, for a spec with `ingress`.
- apiGroups: [networking.k8s.io]
  resources: [ingresses]
  verbs: [get, list, watch, create, update, delete]
# For a spec with `podDisruptionBudget`.
- apiGroups: [policy]
  resources: [poddisruptionbudgets]
  verbs: [get, list, watch, create, update, delete]
# Set the field that a HorizontalPodAutoscaler scales, where a manifest does not have it.
- apiGroups: [autoscaling]
  resources: [horizontalpodautoscalers]
  verbs: [list, watch]
# Find pods' addresses, see why they do not start and that they are gone, and remove those of a lost node.
# An annotation asks a TaskManager to compact later while its state is staged.
- apiGroups: [""]
  resources: [pods]
  verbs: [list, watch, patch, delete]
# Keep the end of a crashed process's log, which goes with its pod.
- apiGroups: [""]
  resources: [pods/log]
  verbs: [get]
{{- if not .Values.watchNamespaces }}
# See that a node is cordoned, is about to be removed, or has been.
- apiGroups: [""]
  resources: [nodes]
  verbs: [list, watch]
{{- end }}
# Tell what happens to a job, and read why Kubernetes refused or cannot start its pods.
- apiGroups: [""]
  resources: [events]
  verbs: [create, list]
# See whether the namespace has room for a second cluster during an upgrade.
- apiGroups: [""]
  resources: [resourcequotas]
  verbs: [list]
# Read which user and groups OpenShift has given the namespace. In a Role, this reaches only that namespace.
- apiGroups: [""]
  resources: [namespaces]
  verbs: [get]
# See whether a submitter can mount a claim beside the JobManager.
- apiGroups: [""]
  resources: [persistentvolumeclaims]
  verbs: [get]
# Never release a job beside the Apache operator's of the same name, and take that one over.
- apiGroups: [flink.apache.org]
  resources: [flinkdeployments, flinksessionjobs]
  verbs: [get]
# Delete the JobManager that the Apache operator keeps for a job that is taken over.
- apiGroups: [apps]
  resources: [deployments]
  verbs: [get, delete]
# The certificate with which a cluster's processes know each other. The operator reads none of them.
- apiGroups: [""]
  resources: [secrets]
  verbs: [create]
{{- with .Values.rbac.readableSecrets }}
# See that a Secret in a spec's `upgradeOnChange` has new data.
- apiGroups: [""]
  resources: [secrets]
  resourceNames: {{ toJson . }}
  verbs: [get]
{{- end }}
{{- with include "baton.boundJobAccount" . }}
# Give the jobs' account its one Role, for as long as a highly available cluster needs it.
- apiGroups: [rbac.authorization.k8s.io]
  resources: [rolebindings]
  verbs: [get, create]
- apiGroups: [rbac.authorization.k8s.io]
  resources: [roles]
  resourceNames: [{{ printf "%s-high-availability" . | quote }}]
  verbs: [bind]
{{- end }}
{{- end }}

{{- define "baton.operator.ownRules" }}
# Make and read the key from which all tokens are derived.
- apiGroups: [""]
  resources: [secrets]
  resourceNames: [{{ include "baton.name" . }}-operator-key]
  verbs: [get, update]
{{- if .Values.operator.leaderElection }}
# Take and renew the leader's lease.
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  resourceNames: [{{ include "baton.name" . }}-operator]
  verbs: [get, update, patch]
# Make it the first time. Kubernetes cannot limit `create` to a name.
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  verbs: [create]
{{- end }}
{{- end }}

{{- include "baton.serviceAccount" (list $ "operator") }}
{{- if .Values.rbac.create }}
{{- range .Values.watchNamespaces | default (list "") }}
{{- include "baton.grant" (dict "root" $ "component" "operator" "namespace" . "rules" (include "baton.operator.watchedRules" $)) }}
{{- end }}
{{- include "baton.grant" (dict "root" $ "component" "operator" "suffix" "-own" "namespace" .Release.Namespace "rules" (include "baton.operator.ownRules" $)) }}
{{- end }}
