# How the controllers that Upshift upgrades are shipped, and what each minor release asks of those who cross it. Which
# Kubernetes versions a release supports is in components.yaml.
#
# For a minor: `newest` is its last known patch, `iam` the actions that it is the first to need, and `stop` says why every
# route must pass through it. A note with a `sign` is marked when the cluster shows that sign, narrowed by any `terms`.
asOf: 2026-12-26
sources:
  - https://github.com/aws/karpenter-provider-aws, its upgrade guide and its tags
  - https://github.com/kubernetes-sigs/aws-load-balancer-controller, its IAM policy and its chart at each tag
  - https://github.com/aws/eks-charts, for chart numbers

controllers:
  karpenter:
    repository: oci://public.ecr.aws/karpenter
    chart: karpenter
    crdChart: karpenter-crd
    crdGroups: [karpenter.sh, karpenter.k8s.aws, autoscaling.x-k8s.io]
    # Cluster Autoscaler has CRDs there too.
    sharedCrdGroups: [autoscaling.x-k8s.io]
    imageValue: controller.image
    avoid:
      1.8.4: It schedules pods with topology spread constraints wrongly.
    minors:
      "0.37": {newest: 0.37.8}
      "1.0":
        newest: 1.0.14
        stop: Objects move from the v1beta1 APIs to v1 there, and later releases read only v1.
        notes:
          - text: The v1 APIs arrive. Fields move and defaults change, so every manifest needs converting.
      "1.1":
        newest: 1.1.10
        notes:
          - text: The v1beta1 APIs are gone, and a nodeClassRef must name its group and kind.
          - text: RAID0 instance stores now take effect on Bottlerocket. A node below Bottlerocket 1.22.0 then cannot join.
            sign: bottlerocket-raid0
          - text: Neuron hardware is no longer all labelled inferentia, but trainium, inferentia or inferentia2.
            sign: selector
            terms: [karpenter.k8s.aws/instance-accelerator-name=inferentia]
          - text: Launch templates are tagged eks:eks-cluster-name in place of karpenter.k8s.aws/cluster. Check IAM conditions on that tag.
          - text: The generic operator metrics are deprecated in favour of metrics for each resource.
      "1.2":
        newest: 1.2.8
        notes:
          - text: The reasons on the disruption metrics turn lower case.
            sign: metric
            terms: [reason=Drifted, reason=Empty, reason=Expired, reason=Underutilized]
          - text: The controllers nodeclass.status and nodeclass.termination become one, named nodeclass in logs and metrics.
            sign: metric
            terms: [controller=nodeclass.status, controller=nodeclass.termination]
      "1.3":
        newest: 1.3.8
        notes:
          - text: The metric karpenter_ignored_pod_count becomes karpenter_scheduler_ignored_pod_count.
            sign: metric
            terms: [karpenter_ignored_pod_count]
          - text: There is a third capacity type, reserved, behind the gate ReservedCapacity. Using it needs ec2:DescribeCapacityReservations, and the resource capacity-reservation/* where instances are launched.
      "1.4": {newest: 1.4.4}
      "1.5": {newest: 1.5.8}
      "1.6":
        newest: 1.6.8
        notes:
          - text: The capacity type reserved is on by default. A selector on on-demand misses such nodes, and needs an affinity with both values.
            sign: selector
            terms: [karpenter.sh/capacity-type=on-demand]
          - text: Karpenter now handles capacity reservations itself. Name those that it should use in its EC2NodeClasses, or open ones may be billed unused. Its role then needs ec2:DescribeCapacityReservations, and the resource capacity-reservation/* where instances are launched.
            sign: open-reservations
          - text: There are two new options, MinValuesPolicy and, from 1.6.2, DisableDryRun.
      "1.7":
        newest: 1.7.6
        iam: [iam:ListInstanceProfiles]
        notes:
          - text: New instance profiles are made under the path /karpenter/. Check IAM statements that name their path.
          - text: The metric karpenter_pods_pods_drained_total becomes karpenter_pods_drained_total, and the reason liveness becomes registration_timeout.
            sign: metric
            terms: [karpenter_pods_pods_drained_total, reason=liveness]
          - text: Pods with ResourceClaims are ignored, until 1.14.
      "1.8":
        newest: 1.8.8
        notes:
          - text: The CRDs gain fields for static capacity.
      "1.9":
        newest: 1.9.2
        longTermUntil: 2027-02-28
        notes:
          - text: The sample IAM policy is now five policies, with the same permissions.
      "1.10":
        newest: 1.10.2
        notes:
          - text: For interruptible reservations, the EventBridge rule needs one more detail-type.
      "1.11":
        newest: 1.11.3
        notes:
          - text: Placement groups need ec2:DescribePlacementGroups, and the resource placement-group/* where instances are launched.
            sign: placement-groups
      "1.12":
        newest: 1.12.2
        iam: [ec2:DescribeInstanceStatus]
        replacesNodes: From this release the cluster's CA bundle counts for drift, and its upgrade guide says that existing nodes are marked drifted.
        notes:
          - text: Zonal shift, if you turn it on, needs arc-zonal-shift:GetManagedResource.
      "1.13": {newest: 1.13.1}
      "1.14":
        newest: 1.14.1
        longTermUntil: 2027-07-31
        notes:
          - text: There is a new CRD for capacity buffers, support for DRA, and an optional Balanced policy.
          - text: Every NodePool consolidates its nodes in another order.
      "1.15":
        newest: 1.15.0
        notes:
          - text: Node repair obeys budgets, under the new reason Unhealthy. With the gate RebootForRepair it needs ec2:RebootInstances.
          - text: Four metrics change their labels.
          - text: Bottlerocket's default root volume grows from 4 to 6 GiB.
            sign: bottlerocket
          - text: The annotation karpenter.sh/disruption-cost takes over from pod-deletion-cost.

  aws-load-balancer-controller:
    repository: https://aws.github.io/eks-charts
    chart: aws-load-balancer-controller
    crdGroups: [elbv2.k8s.aws, gateway.k8s.aws, aga.k8s.aws]
    imageValue: image
    # Chart 1.N installs controller 2.N. From 3.0 the numbers are equal.
    chartMajors: {2: 1}
    chartVersions: {2.4.7: 1.4.8, 2.5.4: 1.5.5, 2.8.3: 1.8.4}
    minors:
      "2.4": {newest: 2.4.7}
      "2.5":
        newest: 2.5.4
        notes:
          - text: From 2.4.7 its IAM policy has one more statement, which allows elasticloadbalancing:AddTags when it creates a load balancer or a target group.
      "2.7":
        iam: [elasticloadbalancing:DescribeTrustStores]
      "2.8": {newest: 2.8.3}
      "2.9":
        iam: [elasticloadbalancing:DescribeListenerAttributes, elasticloadbalancing:ModifyListenerAttributes]
      "2.10":
        iam: [ec2:GetSecurityGroupsForVpc]
      "2.11":
        iam: [elasticloadbalancing:DescribeCapacityReservation, elasticloadbalancing:ModifyCapacityReservation]
      "2.12":
        iam: [ec2:DescribeIpamPools, elasticloadbalancing:ModifyIpPools, elasticloadbalancing:SetRulePriorities]
      "2.13":
        iam: [ec2:DescribeRouteTables]
      "2.17":
        newest: 2.17.1
        notes:
          - {text: It is built for Gateway API 1.3.0., sign: gateway-api, terms: [1.3.0]}
      "3.0":
        newest: 3.0.0
        notes:
          - text: The chart takes the controller's own number from here on.
      "3.1":
        newest: 3.1.0
        notes:
          - text: keepTLSSecret now defaults to false, so each upgrade renews the webhook's certificate.
      "3.2":
        newest: 3.2.2
        notes:
          - {text: "It is built for Gateway API 1.5.0, and serves ALB gateways by default.", sign: gateway-api, terms: [1.5.0]}
      "3.3": {newest: 3.3.0}
      "3.4": {newest: 3.4.3}
      "3.5":
        newest: 3.5.0
        notes:
          - {text: It is built for Gateway API 1.6.0., sign: gateway-api, terms: [1.6.0]}
      "3.6": {newest: 3.6.0}
