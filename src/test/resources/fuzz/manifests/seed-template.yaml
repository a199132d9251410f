{{- if .Values.a }}
apiVersion: {{ include "a" . }}
{{- else }}
apiVersion: extensions/v1beta1
{{- end }}
kind: Ingress
