{{- define "helpers.name" }}{{ .Release.Name }}{{ end }}
