apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: {app: karpenter}
  template:
    metadata:
      labels:
        app: karpenter
        {{- if eq .Chart.Version "1.10.2" }}
        NEVER_READY: "true"
        {{- end }}
    spec:
      containers:
        - name: controller
          image: {{ .Values.controller.image.repository }}:{{ .Values.controller.image.tag }}
          env: {{ toJson .Values.controller.env }}
          args: ["--account={{ .Values.account }}"]
{{- if lookup "v1" "ConfigMap" .Release.Namespace "stall" }}
---
# No Job ever ends in the lab, so helm waits here with its revision pending.
apiVersion: batch/v1
kind: Job
metadata:
  name: stall
  annotations: {helm.sh/hook: pre-upgrade}
spec:
  suspend: true
  template:
    spec:
      restartPolicy: Never
      containers: [{name: stall, image: registry.example/stall}]
{{- end }}
