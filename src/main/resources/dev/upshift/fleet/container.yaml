workingDir: /work
env:
  - {name: HOME, value: /tmp}
  - {name: UPSHIFT_JAVA_OPTS, value: -XX:MaxRAMPercentage=60}
resources:
  requests: {cpu: 100m, memory: 512Mi}
  limits: {memory: 1Gi}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
volumeMounts:
  - {name: work, mountPath: /work}
  - {name: tmp, mountPath: /tmp}
