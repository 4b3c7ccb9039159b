{{- $operator := list $ "operator" }}
{{- $name := printf "%s-operator" (include "baton.name" .) }}
{{- if and (not .Values.operator.leaderElection) (gt (int .Values.operator.replicas) 1) }}
{{- fail "operator.replicas: more than one needs operator.leaderElection=true." }}
{{- end }}
{{- /* Fails on a selector that cannot be read, also without the webhook. */}}
{{- $_ := include "baton.matchExpressions" .Values.labelSelector -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "baton.metadata" $operator | nindent 2 }}
  namespace: {{ .Release.Namespace | quote }}
spec:
  replicas: {{ .Values.operator.replicas }}
  {{- if .Values.operator.leaderElection }}
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxUnavailable: 0
      maxSurge: 1
  {{- else }}
  strategy:
    type: Recreate
  {{- end }}
  selector:
    matchLabels:
      {{- include "baton.selector" $operator | nindent 6 }}
  template:
    metadata:
      {{- include "baton.podMetadata" $operator | nindent 6 }}
    spec:
      {{- include "baton.pod" $operator | nindent 6 }}
      # Every step survives a kill, so there is little to wait for.
      terminationGracePeriodSeconds: 10
      containers:
        - {{ include "baton.container" $operator | indent 10 | trim }}
            - name: BATON_POD_NAME
              valueFrom:
                fieldRef:
                  apiVersion: v1
                  fieldPath: metadata.name
            - name: BATON_KEY_SECRET
              value: {{ $name }}-key
            - name: BATON_MAX_CONCURRENT_UPGRADES
              value: {{ .Values.operator.maxConcurrentUpgrades | default 0 | int | quote }}
            {{- with include "baton.boundJobAccount" . }}
            - name: BATON_JOB_ACCOUNT
              value: {{ quote . }}
            - name: BATON_JOB_ACCOUNT_NAMESPACES
              value: {{ include "baton.jobNamespaces" $ | fromJsonArray | join "," | quote }}
            {{- end }}
            {{- if .Values.operator.leaderElection }}
            - name: BATON_LEASE
              value: {{ $name }}
            {{- end }}
            {{- with .Values.watchNamespaces }}
            - name: BATON_WATCH_NAMESPACES
              value: {{ join "," . | quote }}
            {{- end }}
            {{- with .Values.labelSelector }}
            - name: BATON_LABEL_SELECTOR
              value: {{ quote . }}
            {{- end }}
          ports:
            - name: metrics
              containerPort: 8080
              protocol: TCP
          startupProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 1
            timeoutSeconds: 5
            failureThreshold: 180
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            periodSeconds: 2
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
---
# The operator fills it. A key made here would differ with every rendering.
apiVersion: v1
kind: Secret
metadata:
  name: {{ $name }}-key
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "baton.labels" . | nindent 4 }}
  annotations:
    # JobManagers and submitters outlive an uninstall, and answer only to tokens made with this key.
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
type: Opaque
{{ include "baton.podDisruptionBudget" $operator }}
