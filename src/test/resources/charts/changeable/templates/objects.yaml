{{- /* Everything that makes a real chart render differently each time. */}}
{{- $ca := genCA "webhook" 365 }}
{{- $earlier := lookup "v1" "Secret" .Release.Namespace .Release.Name }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ .Release.Name }}
data:
  ca.crt: {{ $ca.Cert | b64enc }}
  password: {{ dig "data" "password" (randAlphaNum 16 | b64enc) $earlier }}
  token: {{ .Values.token | b64enc | quote }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-{{ randAlpha 8 | lower }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
data:
  tags: "{{ range $key, $value := .Values.tags }}{{ $key }}={{ $value }};{{ end }}"
  args: "{{ range .Values.args }}{{ .name }}={{ .value }};{{ end }}"
  port: "{{ if kindIs "int64" .Values.port }}{{ printf "%d" .Values.port }}{{ else }}float{{ end }}"
  bytes: "{{ printf "%.0f" .Values.bytes }}"
  revision: "{{ .Release.Revision }}"
  installed: "{{ now | date "2006-01" }}"
  kubernetes: "{{ .Capabilities.KubeVersion.Version }}"
  {{- if .Release.IsInstall }}
  first: "true"
  {{- end }}
  {{- if lookup "v1" "ConfigMap" .Release.Namespace "later" }}
  found: "true"
  {{- end }}
  {{- if not (.Capabilities.APIVersions.Has "example.com/v1") }}
  withoutWidgets: "true"
  {{- end }}
  helm: {{ .Capabilities.HelmVersion.Version }}
  pdb: {{ $.Capabilities.APIVersions.Has "policy/v1" | ternary "policy/v1" "policy/v1beta1" }}
  {{- if lookup "v1" "ConfigMap" .Release.Namespace "earlier" }}
  sinceDeleted: "true"
  {{- end }}
