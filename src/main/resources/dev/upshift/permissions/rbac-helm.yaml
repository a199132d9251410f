# Helm keeps its releases in Secrets, and RBAC cannot narrow a list to them.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: upshift-read-helm}
rules:
  - apiGroups: [""]
    resources: [secrets, configmaps]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: upshift-read-helm}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: upshift-read-helm
subjects:
  - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: upshift-read}
