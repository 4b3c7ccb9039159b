{{- if .Values.webhook.enabled }}
{{- $name := printf "%s-webhook" (include "baton.name" .) }}
{{- $certificate := .Values.webhook.certificate }}
{{- if not $certificate.certManager.enabled -}}
# The webhook fills it. A certificate made here would differ with every rendering.
apiVersion: v1
kind: Secret
metadata:
  name: {{ $name }}-tls
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "baton.labels" . | nindent 4 }}
type: Opaque
{{- else -}}
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  {{- include "baton.metadata" (list $ "webhook") | nindent 2 }}
  namespace: {{ .Release.Namespace | quote }}
spec:
  secretName: {{ $name }}-issued
  # A self-signed issuer copies the subject as the issuer's name, and Java refuses an empty one.
  subject:
    organizations: [baton]
  dnsNames:
    - {{ $name }}.{{ .Release.Namespace }}.svc
  duration: {{ $certificate.lifetime }}
  privateKey:
    algorithm: ECDSA
    encoding: PKCS8
    rotationPolicy: Always
  issuerRef:
    {{- $certificate.certManager.issuerRef | default (dict "kind" "Issuer" "name" (printf "%s-ca" $name)) | toYaml | nindent 4 }}
{{- if not $certificate.certManager.issuerRef }}
---
# A lasting CA, so that the published bundle stays the same when the certificate is renewed.
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: {{ $name }}-ca
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "baton.labels" . | nindent 4 }}
spec:
  ca:
    secretName: {{ $name }}-ca
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: {{ $name }}-ca
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "baton.labels" . | nindent 4 }}
spec:
  isCA: true
  commonName: {{ $name }}-ca
  secretName: {{ $name }}-ca
  duration: 87600h
  privateKey:
    algorithm: ECDSA
    rotationPolicy: Never
  issuerRef:
    kind: Issuer
    name: {{ $name }}-root
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: {{ $name }}-root
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "baton.labels" . | nindent 4 }}
spec:
  selfSigned: {}
{{- end }}
{{- end }}
{{- end }}
