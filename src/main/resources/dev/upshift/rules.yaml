# The findings that planners, steps and diagnoses raise on their way. A rule's class and a breaking change explain themselves.
APIs:
  insights-not-refreshed:
    why: EKS did not refresh its insights before a hop, so they may be a day old, or about the hop before.
    fix: Allow eks:StartInsightsRefresh and eks:DescribeInsightsRefresh.
Versions:
  target-beyond-catalog:
    why: This release of Upshift has no data on the target, so a clean result says little.
    fix: Read the version's release notes, and use a newer Upshift or --catalog.
Add-ons:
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
  update-retried:
    why: The last attempt at this EKS update failed, perhaps while no run was watching. Upshift shows EKS's reason, and sends the update again.
    fix: If the cause is still there, fix it. Otherwise the update fails again.
  health-url:
    why: One of your health URLs does not answer as the settings say.
    fix: Check the service behind it.
  verify-hook:
    why: One of your verification hooks failed.
    fix: Run its command by hand.
Draining:
  nodes-replaced-unasked:
    why: Karpenter and Auto Mode replace their nodes after each hop, whatever the plan's strategy.
    fix: Set disruption budgets on the NodePools to slow them.
Node groups:
  max-unavailable-capped:
    why: EKS refuses a maxUnavailable that is larger than the node group's maximum size, so the plan uses that size.
    fix: Lower maxUnavailable in the settings.
  scaling-group-overrides:
    why: An instance type in the mixed instances policy has a launch template of its own, so its new instances would keep the old kubelet.
    fix: Remove the override's template, or take the group out of scalingGroups and replace its nodes yourself.
  scaling-group-unread:
    why: The node group's Auto Scaling group could not be read, so Upshift does not know what is attached to it.
    fix: Grant the permission that the finding names, or take a new snapshot.
  scaling-group-settings:
    why: Tags, suspended processes, lifecycle hooks, scaling policies and other settings that were put directly on an Auto Scaling group are deleted with its node group.
    fix: Run the commands in the finding for those that you still need.
  load-balancer-carried-over:
    why: The new node group is attached to the old group's load balancers and target groups, but whatever manages the attachment still names the old Auto Scaling group.
    fix: Point it at the new group afterwards.
  load-balancer-attached:
    why: A load balancer or target group that is attached to a node group's Auto Scaling group loses its targets when the group is deleted, and Kubernetes shows no fault.
    fix: Attach it to another node group's Auto Scaling group, or detach it.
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
  webhook-blocks-outage:
    why: A webhook that fails closed was added or changed after an offline upgrade was planned. With no node to run on, it would refuse writes that the upgrade needs.
    fix: Plan again. The new plan sets the webhook to fail open during the outage.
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
  rollback-component:
    why: The component's release does not support the earlier Kubernetes version. A rollback does not downgrade components, because their CRDs and stored data may not allow it.
    fix: Check the component's documentation on downgrades, and install the release that the finding names.
  rollback-baseline:
    why: An upgrade records the healthy workloads and the add-on versions in a Secret in kube-system. Without it, a rollback cannot tell what the upgrade broke from what was broken before.
    fix: Check the applications yourself after the rollback.
  rollback-cordons:
    why: A failed node group update can leave its old nodes cordoned, and the pods need those nodes.
    fix: A rollback lifts these cordons, but none that was there before the upgrade.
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
  drain-unfinished:
    why: A drain by Upshift has not finished. Its nodes stay cordoned, and some may be out of their load balancers, which kubectl uncordon does not undo.
    fix: Apply the plan again, or apply it with --abandon.
  reservation-left:
    why: A reservation is billed whether or not it is used.
    fix: Cancel it, unless a run is using it.
  temporary-change:
    why: A run of Upshift has changed a size, a cordon, a failure policy or another setting for a time, and has not undone that yet. For doctor it is a blocker if something is down because of it. Checks and plans see the cluster with the values that the change replaced.
    fix: Finish the plan, or run 'upshift apply --abandon --cluster NAME'.
  change-not-restored:
    why: A temporary change could not be undone. The others were undone all the same, and this one stays on record.
    fix: Fix the cause that the finding names, then run the same command again.
  edit-kept:
    why: Someone wrote a value of their own over a temporary one. Upshift keeps it, and does not put the older value back.
    fix: Check that it is the value that you want.
  changes-not-copied:
    why: Temporary changes are recorded on the Lease, and copied to Secrets in case the Lease is deleted. Without the copy, only the plan file could then tell what to restore.
    fix: Allow the identity to get and create Secrets in kube-system.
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
  drift-not-followed:
    why: NodeClaims or events could not be read, so a wait for Karpenter cannot tell why it makes no progress, and may last until its timeout.
    fix: Allow list on nodeclaims.karpenter.sh and on events.
  release-not-compared:
    why: The installed chart could not be rendered again, so it is unknown whether an upgrade would lose a post-renderer's changes.
    fix: Compare 'helm get manifest' before and after the upgrade.
  release-differs:
    why: The installed chart, rendered with the release's own values, does not give the manifest that Helm stored. An upgrade would lose the difference, which usually comes from a post-renderer.
    fix: Upgrade the release in the way that it was installed, or move the change into its values.
  alias-unresolved:
    why: An EC2NodeClass pins one release of its AMI family. If AWS has not published that release for the new Kubernetes version, Karpenter keeps the old AMIs, and no node drifts.
    fix: Pin a release that exists for every version on the way.
  controller-iam-unknown:
    why: A new release of a controller needs more IAM actions, and whether its role has them could not be tested.
    fix: Check the role yourself, or grant iam:SimulatePrincipalPolicy.
  controller-note:
    why: A release that the upgrade crosses changes something, or asks for work of its own, such as restarting sidecars. It is a warning where the cluster shows signs of being affected.
    fix: Read the note, and see to what it names.
  controller-release-bad:
    why: The release has a known fault.
    fix: Choose another patch.
  controller-replaces-nodes:
    why: A release of Karpenter may mark every existing node as drifted, and so replace them all.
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
    why: Karpenter launches no node for a NodePool that is not Ready, or whose EC2NodeClass is not, so it cannot replace drifted nodes.
    fix: Read its status conditions, and Karpenter's log.
  release-pending:
    why: Someone else's operation on a Helm release is unfinished, and Helm does nothing else with it until that ends.
    fix: Wait for it. If it is dead, delete the Secret of that revision.
Terraform:
  tf-exceeds-step:
    why: The plan that Terraform made for one of Upshift's steps would change more than the step says.
    fix: Apply the other change by itself first, or name its address under terraform.mayChange.
  tf-misses-step:
    why: The plan that Terraform made for one of Upshift's steps does not give the resource the step's version.
    fix: Check the variables that the settings name, and any ignore_changes.
  tf-stale:
    why: The plan starts from a version that the cluster no longer has.
    fix: Plan again, with a refresh.
  tf-unconfigured:
    why: The cluster's tags or names suggest that Terraform manages it, and its next apply would undo a change made without it.
    fix: Add the section terraform to the settings, or set the new versions in the code afterwards.
  tf-values-kept:
    why: Upshift writes each new version to a variable file. An apply from a checkout without that would undo the change.
    fix: Commit the file.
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
