apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
spec:
  selector:
    matchLabels: {app: balancer}
  template:
    metadata:
      labels: {app: balancer}
    spec:
      containers:
        - name: controller
          image: {{ .Values.image.repository }}:{{ .Values.image.tag }}
