apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ if .Values.usesHelpers }}{{ include "helpers.name" . }}{{ else }}{{ .Release.Name }}{{ end }}
data:
  account: "{{ .Values.account }}"
