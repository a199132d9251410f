kind: Release
metadata: {name: a}
spec:
  components:
  - {name: kubernetes, version: 1.33.1}
  apps:
  - {name: karpenter, version: 1.9.0}
