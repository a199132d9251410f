# The health checks in the settings query Prometheus through the API server's proxy.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: upshift-read-prometheus, namespace: NAMESPACE}
rules:
  - apiGroups: [""]
    resources: [services/proxy]
    resourceNames: SERVICES
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: upshift-read-prometheus, namespace: NAMESPACE}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: upshift-read-prometheus
subjects:
  - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: upshift-read}
