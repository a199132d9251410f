---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: scaler, namespace: argocd}
spec:
  project: default
  destination: {name: in-cluster, namespace: orchard}
  source: {repoURL: public.ecr.aws/karpenter, chart: karpenter, targetRevision: 1.1.1}
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: scaler, namespace: orchard}
spec:
  interval: 30m
  chart:
    spec:
      chart: karpenter
      version: 1.1.1
      sourceRef: {kind: HelmRepository, name: upstream}
---
releases:
- {name: scaler, namespace: orchard, chart: "oci://public.ecr.aws/karpenter/karpenter", version: 1.1.1}
