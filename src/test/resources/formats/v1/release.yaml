kind: "release-file"
formatVersion: 1
name: "v2"
kubernetes: "1.34"
nodeImages:
  AL2023_x86_64_STANDARD: "1.34.4-20261026"
addons:
  coredns: "v1.12.3-eksbuild.1"
  kube-proxy: "v1.34.0-eksbuild.2"
  vpc-cni: "v1.20.4-eksbuild.2"
controllers:
  aws-load-balancer-controller: "2.8.3"
  karpenter: "1.9.2"
apps:
  grafana: "8.5.1"
