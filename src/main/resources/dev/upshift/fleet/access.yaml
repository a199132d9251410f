# What a campaign's Jobs need in the management cluster: to see each other end. Their rights in AWS and in the
# clusters that they upgrade come from the service account's IAM role.
- apiVersion: v1
  kind: ServiceAccount
  metadata: {name: upshift}
- apiVersion: rbac.authorization.k8s.io/v1
  kind: Role
  metadata: {name: upshift}
  rules:
    - {apiGroups: [batch], resources: [jobs], verbs: [get, list, watch]}
- apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  metadata: {name: upshift}
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: upshift}
  subjects:
    - {kind: ServiceAccount, name: upshift}
