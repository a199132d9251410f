# What `upshift explain` says, and what docs/rules.md is made from. The catalog's breaking changes bring their own text.
APIs:
  removed-api:
    why: The target no longer serves this API version, so applying the manifest, upgrading the Helm release or making the call fails. Stored objects survive. Managed fields, hooks and the API server's metric only warn, since they can outlast their cause, and so does an API that a cluster has lost already.
    fix: Move to the replacement that the finding names, before the hop.
  deprecated-api:
    why: The target still serves this API version, but a later one will not.
    fix: Move to the replacement when convenient.
  component-api:
    why: Karpenter, cert-manager and External Secrets drop old API versions with their own releases. In a scan it blocks when no Karpenter that supports the target serves the version.
    fix: Follow the component's migration guide before you upgrade it past that release.
  eks-insight:
    why: EKS's upgrade insights see callers over 30 days, which nothing else does. EKS does not always enforce them, so Upshift does. One can stay in error for a month after its cause is gone.
    fix: Fix the callers that it names. If they are fixed, plan with --force-insights and the version.
  insights-not-refreshed:
    why: EKS did not refresh its insights before a hop, so they may be a day old, or about the hop before.
    fix: Allow eks:StartInsightsRefresh and eks:DescribeInsightsRefresh.
  crd-stored-version:
    why: Objects may still be stored in an old version, and the API server refuses a CRD that drops it.
    fix: Rewrite the objects, then take the version out of the CRD's status.storedVersions.
  api-service-unavailable:
    why: An aggregated API that does not answer breaks discovery, and with it Helm, garbage collection and the deletion of namespaces.
    fix: Mend the pods behind it, or delete the APIService.
  selinux-shared-volume:
    why: From 1.37, on SELinux nodes, pods that share a volume but differ in label or privilege stay in ContainerCreating.
    fix: "Give them the same label, or set seLinuxChangePolicy: Recursive."
Versions:
  kubelet-skew:
    why: A kubelet may be at most three minors older than the control plane, and never newer. For hops after the first, check only notes it, since a plan replaces the nodes in time.
    fix: Replace those nodes before the hop.
  kube-proxy-skew:
    why: kube-proxy may be at most three minors older than the control plane.
    fix: Update kube-proxy before the hop.
  kubectl-skew:
    why: kubectl is supported within one minor of the API server. Upshift itself does not need it.
    fix: Install a kubectl that fits the target.
  version-behind:
    why: The control plane, a set of nodes or an add-on has not reached the version that the stage calls for.
    fix: Apply the plan again, or make one.
  support-ending:
    why: Extended support costs six times as much as standard support. After it, AWS upgrades the control plane without notice.
    fix: Upgrade to a version in standard support.
  target-beyond-catalog:
    why: This release of Upshift has no data on the target, so a clean result says little.
    fix: Read the version's release notes, and use a newer Upshift or --catalog.
  amazon-linux-2:
    why: There is no Amazon Linux 2 AMI after 1.32, and EKS cannot change a node group's AMI type.
    fix: Make an AL2023 or Bottlerocket group, and retire the old one.
  containerd-1:
    why: EKS supports containerd 1.x up to 1.35. Only nodes whose image is your own are reported.
    fix: Put containerd 2 into the image.
  runtime-socket:
    why: A new node can bring containerd 2, which drops the v1alpha2 CRI that some agents speak.
    fix: Check that the agent supports containerd 2.
  cgroup-v1:
    why: From 1.35 the kubelet does not start on cgroup v1. No field of a Node tells, so this goes by the operating system.
    fix: Check the image, and switch it to cgroup v2.
  component-version:
    why: The component's release does not support a version on the way. Most ranges are only what the project tests, so this warns; Karpenter's blocks.
    fix: Move to the release that the finding names, at the hop that it names.
  component-unknown:
    why: The catalog does not know this release, or knows none for the target. Unknown is not the same as incompatible.
    fix: Look it up in the component's documentation. --catalog can add what you find.
Add-ons:
  addon-unhealthy:
    why: New nodes and moved pods depend on the add-ons, and EKS may refuse to update one that is not ACTIVE.
    fix: Look at its pods, and at its health issues in EKS.
  addon-image:
    why: EKS reports one version while the pods run another, as when an image was set by hand.
    fix: Remove the edit.
  no-addon-build:
    why: EKS offers no build of the add-on for a version on the way.
    fix: Wait for one, stop before that hop, or remove the add-on.
  addon-update-needed:
    why: The installed build does not fit a version on the way.
    fix: Nothing. A plan updates it in time.
  addon-self-managed:
    why: EKS does not update a VPC CNI, CoreDNS or kube-proxy that it does not manage.
    fix: Let a plan adopt it, or update it yourself.
  addon-setting-lost:
    why: Adopting an add-on overwrites it, and this setting has no place in its configuration values. After an update, it means that a setting has changed.
    fix: Plan with --accept-loss if it can go. Otherwise put it back from the backup.
  addon-needs-configuration:
    why: EKS marks the build as needing configuration values or a role.
    fix: Check that the add-on has them.
  addon-unseen:
    why: A default add-on is not managed by EKS and could not be read, so the plan may leave it behind.
    fix: Grant read access to it, and plan again.
  corefile-lacks-ready:
    why: The pods of EKS's CoreDNS builds never turn Ready without the ready plugin.
    fix: Add it to the Corefile.
  kube-proxy-waits:
    why: kube-proxy must stay within three minors of every kubelet, so it follows the nodes.
    fix: Nothing.
Health:
  cluster-unhealthy:
    why: EKS reports issues with the cluster, or it is not ACTIVE, so an update could fail midway.
    fix: Mend what EKS names, or wait.
  nodegroup-unhealthy:
    why: EKS reports issues with the node group, so its roll could fail.
    fix: Mend what EKS names, or replace the group.
  update-in-progress:
    why: EKS runs one update at a time, and a hop should start from a cluster at rest.
    fix: Wait for it to end.
  node-not-ready:
    why: A node that is not Ready hides whether a change broke it, and its pods count against budgets.
    fix: Mend or replace it.
  workload-unhealthy:
    why: A workload lacks ready pods. Under a plan it blocks only if it was healthy when the plan was made.
    fix: Read its pods' events and logs.
  pod-unhealthy:
    why: A bare pod, or one of an operator, is not ready.
    fix: Read its events and logs.
  claim-unbound:
    why: A claim has no volume. It blocks only if it had one before.
    fix: Read its events, and check the storage driver.
  gpu-missing:
    why: A GPU node without its driver or device plugin is Ready, and runs no GPU pod.
    fix: Check the device plugin and the AMI.
  load-balancer-changed:
    why: DNS records and allow lists point at the old address.
    fix: Check the load balancer controller, and every record that names the address.
  health-url:
    why: One of your health URLs does not answer as the settings say.
    fix: Check the service behind it.
  verify-hook:
    why: One of your verification hooks failed.
    fix: Run its command by hand.
Draining:
  budget-never-allows:
    why: The budget allows no eviction even when all its pods are healthy, so the drain fails after 15 minutes.
    fix: Add a replica, or let one pod be unavailable. --force-nodegroup has EKS delete the pods instead.
  budget-no-room:
    why: The budget allows no eviction just now. A gate waits for it.
    fix: Get its other pods ready.
  crashing-pod-holds-budget:
    why: Pods that never turn Ready use up the budget, and by default cannot be evicted themselves.
    fix: "Mend them, or set unhealthyPodEvictionPolicy: AlwaysAllow."
  pod-under-two-budgets:
    why: The API server refuses to evict such a pod, whatever the budgets allow.
    fix: Narrow the selectors.
  bare-pod:
    why: Nothing makes a pod without a controller again once it is evicted.
    fix: Put it under a controller, or delete it.
  empty-dir:
    why: An eviction deletes emptyDir data, and neither EKS nor Karpenter asks first.
    fix: Copy what must stay. The annotation cluster-autoscaler.kubernetes.io/safe-to-evict=true says that it can go.
  local-volume:
    why: Data on a node goes with the node. A pod whose claim is a local volume can then run nowhere; a hostPath only warns.
    fix: Move the data to a network volume.
  do-not-disrupt:
    why: Karpenter does not replace a node that has its mark, or a pod with it. A managed group's roll ignores the marks, and evicts the pod.
    fix: Take the mark off for the upgrade, or let the work end first.
  tolerates-every-taint:
    why: The pod can be put back on the cordoned node that it was evicted from, so that the drain never ends.
    fix: Tolerate only the taints that it needs.
  long-grace-period:
    why: EKS gives a node 15 minutes to drain.
    fix: Move such pods off the group before the roll.
  webhook-single-pod:
    why: While its only pod moves, a webhook that fails closed refuses what it guards. It blocks if that is pods or nodes, since its own pod may then not come back.
    fix: Give it a second replica on another node.
  single-replica:
    why: The workload is down while its pod moves. One that is scaled to zero, or that an autoscaler keeps above one, is not reported.
    fix: Add a replica.
  replicas-on-one-node:
    why: One drain takes all its pods.
    fix: Spread them, or give them a budget.
  no-readiness-probe:
    why: A new pod counts as serving at once, so a budget lets the next one go too early.
    fix: Add a readiness probe.
  restart-hazard:
    why: Restarting this Fargate workload would delete emptyDir data, exceed a budget, or replace no pod.
    fix: Replace its pods yourself, or plan with --allow-restart.
  nodes-replaced-unasked:
    why: Karpenter and Auto Mode replace their nodes after each hop, whatever the plan's strategy.
    fix: Set disruption budgets on the NodePools to slow them.
Room:
  control-plane-addresses:
    why: EKS needs five free addresses in the cluster's subnets for a hop, and those subnets must exist.
    fix: Free addresses, or add a subnet.
  surge-addresses:
    why: A roll first launches up to two nodes for each zone. It blocks if the nodes alone lack addresses, and warns if their pods would.
    fix: Free addresses, or use the MINIMAL update strategy.
  surge-quota:
    why: The nodes that a roll launches first would pass the vCPU quota of their family and market, counting running instances and reservations.
    fix: Have the quota raised, or use the MINIMAL update strategy.
  pod-fits-nowhere:
    why: Neither a new node of its group nor any other suits the pod, so it stays Pending once it is evicted.
    fix: Loosen what ties it to its node.
  no-room-for-pods:
    why: Without a surge, the pod is down until a new node has joined. Spread constraints and pod affinity are not modelled.
    fix: Add a node first, or use the DEFAULT update strategy.
Node groups:
  custom-ami-unnamed:
    why: Upshift cannot know which custom AMI holds the next kubelet.
    fix: Name an AMI or a launch template version in the settings.
  custom-ami-unchanged:
    why: The image in the settings is the one that the group has, so the roll would not move its kubelets.
    fix: Name an image with the new kubelet.
  ami-not-pinned:
    why: The recommended AMI release could not be read, so EKS takes whichever is newest at the time.
    fix: Allow ssm:GetParameter, and plan again.
  update-strategy-unknown:
    why: The group has an update strategy that this release does not know, and could not put back.
    fix: Leave maxUnavailable out of the settings for this group.
  surge-unreservable:
    why: A reservation names one instance type and one zone, and the group's could not be read.
    fix: Grant read access to its subnets and launch template.
Going offline:
  cannot-go-offline:
    why: No instance may run during an offline hop. Upshift can stop only managed groups that are its to change, and cannot hold an autoscaler that a GitOps tool would start again.
    fix: Remove the other compute first, or use another strategy.
  instances-running:
    why: Something started an instance after the groups were emptied. Its kubelet could fall too far behind, and no gate has judged its pods.
    fix: Take it away, or abandon the plan.
Rollback:
  rollback-impossible:
    why: EKS undoes only the last in-place hop, within seven days, to a version that it still supports. No flag lifts that.
    fix: Mend forward, or restore a backup to a new cluster.
  rollback-window:
    why: EKS counts seven days from the end of the hop but reports only its start, so the deadline errs on the early side.
    fix: Start early enough for the nodes to go back first.
  rollback-nodes:
    why: No kubelet may be newer than its control plane.
    fix: A rollback plan rolls, stops or hands off these nodes first.
  rollback-fargate:
    why: A new Fargate pod gets the control plane's version, so none can run while that goes back.
    fix: Accept the outage with --allow-restart, or move the workload to EC2.
  rollback-addon:
    why: The add-on's build does not fit the earlier version.
    fix: A rollback plan moves it back.
  rollback-support:
    why: The earlier version is past standard support, so it needs the EXTENDED policy and costs more.
    fix: Upgrade again soon.
  rollback-in-code:
    why: A tool that holds the cluster's version in code would upgrade it again.
    fix: Set the versions back there.
Diagnosis:
  no-capacity:
    why: EC2 has no instance of the group's type in the zone just now.
    fix: Probe for capacity, and reserve the surge.
  no-quota:
    why: Another instance would pass the account's vCPU quota.
    fix: Have the quota raised, or roll with no surge.
  nodes-did-not-join:
    why: EKS gives a new instance 15 minutes to become a Ready node.
    fix: Read the instance's boot log.
  eviction-blocked:
    why: EKS gives a node 15 minutes to drain, then fails the roll with PodEvictionFailure.
    fix: Free the pod that the finding names, and apply the plan again.
  instance-held:
    why: A lifecycle hook holds an instance while it drains. Releasing it ends the drain too.
    fix: Wait, unless its pods may be killed.
  slow-image-pull:
    why: A new node has no images. In a VPC with no endpoints for ECR and S3, each pull goes through the internet.
    fix: Wait while the node is new; otherwise read the pod's events.
  csi-node-not-ready:
    why: No volume attaches to a node until the storage driver's pod there is ready.
    fix: Wait while the node is new; otherwise read the pod's events.
  addon-conflict:
    why: EKS would overwrite a field that someone else has set.
    fix: Move the edit into the add-on's configuration values.
  addon-has-no-nodes:
    why: An add-on's update ends only when its pods are ready, and they need a node.
    fix: Bring a node up.
  volume-zone-empty:
    why: An EBS volume attaches only in its own zone.
    fix: Grow a group that has a subnet there.
  pod-unschedulable:
    why: No node that takes pods has the room, labels or taints that this one needs.
    fix: Read the pod's events.
  roll-unfinished:
    why: A failed roll leaves old and new nodes side by side, and the old ones cordoned.
    fix: Apply the plan again.
  reservation-left:
    why: A reservation is billed whether or not it is used.
    fix: Cancel it, unless a run is using it.
Moving workloads:
  target-too-small:
    why: The pods that move would not all fit, by their requests, the nodes' pod limits and their anti-affinity. With Karpenter or Auto Mode, which launch what is missing, retiring a group only warns.
    fix: Add as many nodes as the finding says.
  target-addresses:
    why: Each pod that comes to a node takes an address in the group's subnets.
    fix: Free addresses, or choose a group with other subnets.
  architecture-differs:
    why: An image that is built for one processor does not start on another. Fargate is amd64.
    fix: Choose nodes of the same architecture, or check that every image is built for both.
  move-takes-pods-down:
    why: A StatefulSet, a Deployment with the Recreate strategy, and a pod whose volume only one node can mount all lose an old pod before its successor starts.
    fix: Apply the plan at a time when that is fine.
  no-readiness-gate:
    why: Kubernetes calls a pod Ready before a load balancer sends it requests, so a rollout can outrun the load balancer.
    fix: Label the namespace elbv2.k8s.aws/pod-readiness-gate-inject=enabled before you apply.
  ec2-security-groups:
    why: A pod on EC2 has its node's security groups, which a database may not admit.
    fix: Allow them wherever the Fargate pods' were allowed.
  ec2-credentials:
    why: On EC2 the node's role pulls images, and a pod with no role of its own may use it.
    fix: Let that role pull from your registries, and grant it no more than every pod may have.
  fargate-log-router:
    why: Fargate's own Fluent Bit does not run on EC2, so the moved pods' logs are no longer shipped.
    fix: Run a log agent on the nodes first.
  load-balancer-permissions:
    why: The load balancer controller opens the nodes' security group to reach pods on them, which it never had to for Fargate.
    fix: Check its IAM role, and the cluster's tag on the nodes' security group.
  left-on-fargate:
    why: A running Job, a bare pod or an operator's pod has no template that Upshift can edit, and EKS deletes it with its profile.
    fix: Let the Job finish, and have the others made again with the annotation.
  live-patch:
    why: The next deploy puts back the pod template that its source has.
    fix: Make the edit that the finding gives in that source.
  pinned-to-nodegroup:
    why: A workload that asks for a label which only the retired group has would run nowhere.
    fix: Have it repinned with --to-nodegroup. Edit a DaemonSet yourself.
  pinned-by-name:
    why: A group's name changes each time that it is replaced. A label of your own is copied to its successor.
    fix: Label the group, and plan with --pin KEY=VALUE.
  last-nodegroup:
    why: The cluster would be left with no nodes for CoreDNS and its other pods.
    fix: Add a group first, or replace this one.
  node-role-shared:
    why: When the last managed group with a role is deleted, EKS takes the role out of aws-auth. Self-managed and Karpenter nodes with that role then turn NotReady.
    fix: Give those nodes a role of their own, or keep an empty managed group with this one.
  user-data:
    why: AL2023 starts its kubelet with nodeadm and has no bootstrap.sh, and Bottlerocket runs no script at all. Upshift does not translate user data.
    fix: Make a launch template version for the new system, and name it with --launch-template-version.
  metadata-hop-limit:
    why: With a hop limit of 1, which AL2023 groups get by default, pods cannot reach the instance metadata service.
    fix: Give pods roles of their own, or set the limit to 2 in a launch template.
  scaling-group-unnamed:
    why: Upshift rolls self-managed nodes only when each is in an Auto Scaling group for which the settings name a launch template version.
    fix: Name the versions under scalingGroups, or carry out the handoff.
  endpoint-not-ready:
    why: A pod that has moved gets no requests until its Service's EndpointSlices have it as ready.
    fix: Check the Service's ports, and the pod's readiness.
  target-unhealthy:
    why: The load balancer does not send requests to a pod that has moved.
    fix: Check that the nodes' security groups admit the load balancer.
  controller-errors:
    why: A controller logs an error that it did not log in the 20 minutes before the change.
    fix: Read its log. Ignore the finding in the settings if the error is harmless.
  controller-log-unread:
    why: A controller's log could not be read, so whether the change troubles it is unknown.
    fix: Grant get on pods/log, or read the log yourself.
  pods-remain:
    why: EKS deletes a profile's pods with it, and ends a deleted group's nodes after five minutes whatever runs on them.
    fix: Move the pods or let them end, then apply the plan again.
Controllers:
  alias-unresolved:
    why: An EC2NodeClass pins a release of its AMI family. The lookup includes the cluster's version, so after a hop it may find no AMI, and no node can launch.
    fix: Pin a release that exists for every version on the way.
  controller-iam-unknown:
    why: A new release of a controller needs more IAM actions, and whether its role has them could not be tested.
    fix: Check the role yourself, or grant iam:SimulatePrincipalPolicy.
  controller-note:
    why: A minor release that the upgrade crosses changes something. It is a warning where the cluster shows signs of being touched.
    fix: Read the note, and see to what it names.
  controller-release-bad:
    why: The release has a known fault.
    fix: Choose another patch.
  controller-replaces-nodes:
    why: A release of Karpenter marks every existing node as drifted, and so replaces them all.
    fix: Check the NodePools' disruption budgets, which set the pace.
  crds-owned-elsewhere:
    why: A controller's CRDs belong to the release of another chart, which Upshift will not replace.
    fix: Upgrade the controller as it was installed, and name its owner in the settings.
  image-pinned:
    why: A release's values set its image's tag or digest, so the old image would run under the new chart's number.
    fix: Take that out of the values, or give --unpin-image.
  nodepool-does-not-drift:
    why: A NodePool's AMIs or budgets keep Karpenter from bringing its nodes to a new version.
    fix: Give its class an alias, or lift the budget of zero.
  nodepool-forces-drain:
    why: With a terminationGracePeriod, Karpenter deletes pods in spite of their budgets and marks.
    fix: Check that the pool's pods can bear that.
  nodepool-not-ready:
    why: A NodePool or an EC2NodeClass that was Ready before Karpenter's upgrade is not Ready after it.
    fix: Read its status conditions, and Karpenter's log.
  release-pending:
    why: Someone else's operation on a Helm release is unfinished, and Helm does nothing else with it until that ends.
    fix: Wait for it. If it is dead, delete the Secret of that revision.

Terraform:
  tf-addon-down:
    why: An add-on would move to an older build. That is what results when it was updated outside Terraform and the code was not.
    fix: Bring the code up to date, or give --allow-rollback.
  tf-allowed:
    why: A resource would be replaced or destroyed, and you allowed that by its address.
    fix: Nothing.
  tf-bad-version:
    why: A version attribute holds something that is not a version, so the move cannot be judged.
    fix: Correct it, and put it in quotes.
  tf-cluster-renamed:
    why: A cluster's name cannot change, so Terraform destroys it. The usual cause is one cluster's variables on another's state.
    fix: Check the variable files and the workspace.
  tf-cni-skips-minor:
    why: The VPC CNI supports moves of one minor at a time.
    fix: Go through each minor between, in an apply of its own.
  tf-destroy:
    why: A cluster, node group, Fargate profile, add-on, IAM role or launch template would be destroyed.
    fix: Add a moved block if it was renamed, or give --allow-destroy with its address.
  tf-drift:
    why: A resource was changed outside Terraform, and an apply may undo that.
    fix: Put the change into the code.
  tf-exceeds-step:
    why: The plan that Terraform made for one of Upshift's steps would change more than the step says.
    fix: Apply the other change by itself first, or name its address under terraform.mayChange.
  tf-force-update:
    why: With force_update_version, a node group's pods are deleted in spite of their budgets, and a cluster ignores its readiness insights.
    fix: Turn it off, unless that is meant.
  tf-forget:
    why: A resource of the cluster leaves the state, so this code no longer manages it.
    fix: Check that it is meant.
  tf-misses-step:
    why: The plan that Terraform made for one of Upshift's steps does not give the resource the step's version.
    fix: Check the variables that the settings name, and any ignore_changes.
  tf-node-skew:
    why: A node group would be newer than its control plane, or further behind than Kubernetes allows. Terraform changes the cluster first.
    fix: Move the group in an apply of its own.
  tf-nodes-left-behind:
    why: The control plane moves, and a node group stays at an older version.
    fix: Upgrade the group too, in this apply or the next.
  tf-other-destroy:
    why: Some other resource would be destroyed or replaced.
    fix: Check that the cluster does not depend on it.
  tf-release-left-behind:
    why: A node group's version changes while its release_version stays one for the old version.
    fix: Pin a release for the new version.
  tf-replace:
    why: A cluster, node group, Fargate profile, add-on, IAM role or launch template would be destroyed and made anew, in either order.
    fix: Undo the change that forces it, or give --allow-replace with its address.
  tf-replaces-nodes:
    why: A new version, release or launch template version is an update in place to Terraform, but EKS replaces every node for it.
    fix: See with 'upshift check' whether the nodes can be drained.
  tf-rolls-first:
    why: The provider rolls a group before it changes its sizes or its update strategy, so neither helps that roll.
    fix: Make that change in an apply of its own.
  tf-skips-minor:
    why: EKS moves a control plane by one minor at a time, but the plan accepts any version.
    fix: Move by one minor in each apply.
  tf-stale:
    why: The plan starts from a version that the cluster no longer has.
    fix: Plan again, with a refresh.
  tf-unconfigured:
    why: The cluster's tags or names suggest that Terraform manages it, and its next apply would undo a change made without it.
    fix: Add the section terraform to the settings, or set the new versions in the code afterwards.
  tf-unknown-value:
    why: A name, version or size is known only at apply, so the guard could not judge it.
    fix: Apply what it depends on first, and plan again.
  tf-unrelated:
    why: Other things change in the same apply as the cluster, so a failure is harder to place and to undo.
    fix: Plan with the -target list that the finding gives.
  tf-values-kept:
    why: Upshift writes each new version to a variable file. An apply from a checkout without that would undo the change.
    fix: Commit the file.
  tf-version-down:
    why: A lower version looks like any other update, but is a rollback. It results when a cluster was upgraded outside Terraform.
    fix: Bring the code up to date, or give --allow-rollback.
  tf-wrong-cluster:
    why: The plan is about another cluster than the one that was named.
    fix: Check the variable files and the workspace.

Releases:
  release-behind:
    why: The cluster runs a later version than the release pins, and an upgrade takes nothing down.
    fix: Use a later release, or take the entry out of it.
  release-drift:
    why: The cluster lacks something that the release pins, or runs another version of it, so it is not what was tested.
    fix: Run 'upshift plan upgrade --release'. What that cannot do, it says.
  release-unpinned:
    why: The cluster runs something that the release does not name.
    fix: Add it to the release, or remove it from the cluster.
