# Changes, other than API removals, that an object can show. Each key is a rule's id, and a trait that Upshift detects.
#
# `from` is the first version with the change; without it, the change concerns every version. A `standing` change is
# still worth telling a cluster that is past it. `stored` is the severity for an object that a cluster holds already, where that differs.
asOf: 2026-12-25
sources:
  - https://docs.aws.amazon.com/eks/latest/userguide/kubernetes-versions-standard.html
  - https://docs.aws.amazon.com/eks/latest/userguide/kubernetes-versions-extended.html
  - https://github.com/aws/karpenter-provider-aws, the upgrade guide

changes:
  legacy-token-secret:
    from: "1.29"
    severity: warning
    standing: true
    what: is a generated service account token
    why: Such a token is invalidated after a year unused, and deleted a year later.
    fix: Have its users ask for short-lived tokens, or create a token Secret of your own.
  no-storage-class:
    from: "1.30"
    severity: warning
    standing: true
    what: names no storage class, and has been given none
    why: Clusters created at 1.30 or later have no default class, so the claim never binds.
    fix: Name a class in the claim, or mark one as the default.
  apparmor-annotation:
    from: "1.31"
    severity: warning
    standing: true
    what: sets AppArmor by annotation
    why: The annotations are deprecated.
    fix: Use securityContext.appArmorProfile.
  anonymous-access:
    from: "1.32"
    severity: warning
    what: grants permissions to anonymous requests
    why: From 1.32, EKS answers them with 401, except on /healthz, /livez and /readyz.
    fix: Give the callers an identity, and remove the binding.
  enforce-mountable-secrets:
    from: "1.32"
    severity: warning
    standing: true
    what: has the annotation kubernetes.io/enforce-mountable-secrets
    why: It is deprecated.
    fix: Keep Secrets apart by namespace.
  node-class-al2:
    from: "1.33"
    severity: blocker
    standing: true
    what: asks for Amazon Linux 2
    why: There is no such AMI from 1.33 on, so Karpenter could launch no node of the cluster's version.
    fix: Move it to al2023 or bottlerocket. On AL2023, pods cannot reach the node's instance metadata by default.
  endpoints-api:
    from: "1.33"
    severity: info
    what: relies on endpoints that someone writes by hand
    why: The Endpoints API is deprecated from 1.33, though it still works.
    fix: Write EndpointSlices.
  volume-attributes-class:
    from: "1.34"
    severity: warning
    what: is a VolumeAttributesClass
    why: The kind becomes v1 in 1.34, and the sidecars of AWS's CSI drivers no longer support the beta.
    fix: Update the CSI driver together with the hop, and write the object as storage.k8s.io/v1 afterwards.
  ipvs-mode:
    from: "1.35"
    severity: warning
    standing: true
    what: runs kube-proxy in IPVS mode
    why: The mode is deprecated in 1.35, off by default in 1.40 and removed in 1.43.
    fix: Move to the nftables mode.
  ingress-nginx-retired:
    severity: warning
    standing: true
    what: belongs to ingress-nginx
    why: The project was retired in March 2026, and gets no more fixes.
    fix: Move to a Gateway API implementation or another ingress controller.
  git-repo-volume:
    from: "1.36"
    severity: blocker
    what: has a gitRepo volume
    why: From 1.36 the API still accepts it, but the pod does not start.
    fix: Clone into an emptyDir from an init container.
  malformed-address:
    from: "1.36"
    severity: blocker
    stored: warning
    what: has an address with leading zeros, or a CIDR with host bits set
    why: From 1.36 the API rejects such values, although objects that it holds already stay.
    fix: Write the address without leading zeros, and the CIDR as its network's address.
  service-external-ips:
    from: "1.36"
    severity: warning
    standing: true
    what: sets externalIPs
    why: The field is deprecated in 1.36, and is to be removed in 1.43.
    fix: Use a Service of type LoadBalancer, or a Gateway.
  dropped-metric:
    from: "1.37"
    severity: warning
    what: uses a metric that the kubelet drops
    why: From 1.37 the rule would see no data, and an alert would never fire.
    fix: Rewrite the rule without it.
  auto-mode-consolidation:
    from: "1.37"
    severity: info
    what: is an Auto Mode NodePool with no consolidationPolicy
    why: From 1.37, new pools default to Balanced.
    fix: Name the policy that you want.
  bottlerocket-root-volume:
    from: "1.37"
    severity: warning
    what: gives Bottlerocket a root volume under 6 GiB
    why: From 1.37, Bottlerocket's NVIDIA AMIs need 6 GiB.
    fix: Enlarge /dev/xvda if the class launches GPU nodes.
