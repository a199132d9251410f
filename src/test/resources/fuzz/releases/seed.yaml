kind: release-file
formatVersion: 1
kubernetes: "1.33"
nodeImages:
  AL2023_x86_64_STANDARD: 1.33.5-20260101
  CUSTOM/gpu: ami-0123456789abcdef0
addons:
  coredns: v1.12.1-eksbuild.2
controllers:
  karpenter: 1.9.2
apps:
  grafana: 8.5.1
