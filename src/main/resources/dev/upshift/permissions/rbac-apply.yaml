apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: upshift-apply}
rules:
  # Fargate restarts, autoscalers that are held, and workloads that move.
  - apiGroups: [apps]
    resources: [deployments, statefulsets]
    verbs: [patch]
  - apiGroups: [batch]
    resources: [cronjobs]
    verbs: [get, patch]
  # Canaries.
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [create, delete]
  # Drains, outages and the labels and taints of node canaries.
  - apiGroups: [""]
    resources: [nodes]
    verbs: [get, patch]
  - apiGroups: [""]
    resources: [pods]
    verbs: [delete]
  - apiGroups: [""]
    resources: [pods/eviction]
    verbs: [create]
  - apiGroups: [admissionregistration.k8s.io]
    resources:
      - mutatingwebhookconfigurations
      - validatingwebhookconfigurations
    verbs: [get, patch]
  # Controllers' errors.
  - apiGroups: [""]
    resources: [pods, pods/log]
    verbs: [get]
  # Karpenter's nodes.
  - apiGroups: [karpenter.sh]
    resources: [nodepools]
    verbs: [get, create, patch, delete]
  - apiGroups: [karpenter.sh]
    resources: [nodeclaims]
    verbs: [list]
  - apiGroups: [""]
    resources: [events]
    verbs: [list]
  - apiGroups: [karpenter.k8s.aws]
    resources: [ec2nodeclasses]
    verbs: [patch]
  - apiGroups: [""]
    resources: [nodes]
    verbs: [delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: upshift-apply}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: upshift-apply
subjects:
  - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: upshift-apply}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: upshift-apply, namespace: kube-system}
rules:
  # The lock.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [upshift]
    verbs: [patch]
  # Backups. RBAC cannot narrow this to a prefix of names.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: upshift-apply, namespace: kube-system}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: upshift-apply
subjects:
  - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: upshift-apply}
