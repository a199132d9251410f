# The last part of the name of each add-on's main image. Verification expects its tag to be the add-on's release, so an
# add-on whose image is versioned apart does not belong here: eks-pod-identity-agent v1.x runs an image tagged 0.1.x.
asOf: 2026-12-25
sources:
  - https://github.com/eksctl-io/eksctl, pkg/addons/default/assets
  - image references to EKS's registries in public manifests and cluster dumps

images:
  aws-ebs-csi-driver: aws-ebs-csi-driver
  aws-efs-csi-driver: aws-efs-csi-driver
  coredns: coredns
  kube-proxy: kube-proxy
  metrics-server: metrics-server
  vpc-cni: amazon-k8s-cni
