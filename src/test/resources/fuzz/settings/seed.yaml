addons:
  builds: latest
  pins:
    coredns: v1.12.1-eksbuild.2
nodegroups:
  general:
    maxUnavailable: 3
  gpu:
    images:
      1.33: {ami: ami-0123456789abcdef0}
      1.34: {launchTemplateVersion: 12}
scalingGroups:
  shop-workers:
    launchTemplateVersions: {1.33: 7, 1.34: 8}
canary:
  image: mirror.example.com/pause:3.9
  dnsImage: mirror.example.com/busybox:stable
charts:
  karpenter:
    repository: oci://mirror.example.com/karpenter
  cert-manager:
    repository: https://charts.example.com
    versions: {1.18.2: v1.18.2}
owners:
  - {object: Nodegroup/general, owner: upshift}
  - {object: Nodegroup/*, owner: terraform}
  - {object: Deployment/batch/*, owner: argo-cd}
limits:
  nodegroups: 2
timeouts:
  settle: 45m
healthUrls:
  - https://shop.example.com/healthz
  - {url: "https://api.example.com/orders", status: 401}
hooks:
  - name: announce
    when: before-stage
    command: [sh, -c, './notify "$UPSHIFT_CLUSTER is moving to $UPSHIFT_STAGE"']
  - name: smoke
    when: verify
    command: [./smoke-test, --quick]
    timeout: 10m
ignores:
  - rule: budget-never-allows
    object: PodDisruptionBudget/legacy/*
    reason: The legacy namespace is scaled to zero during the window.
    expires: 2027-01-31
terraform:
  folder: infra/shop
  workspace: prod
  varFiles: [prod.tfvars]
  valuesFile: prod.tfvars
  variables:
    cluster: cluster_version
    nodegroups:
      general: node_version
      gpu: {version: gpu_version, releaseVersion: gpu_release, minSize: gpu_min, desiredSize: gpu_desired}
    addons:
      kube-proxy: kube_proxy_version
