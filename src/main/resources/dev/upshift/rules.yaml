# The findings that planners, steps and diagnoses raise. Other rules are explained in their class or in the catalog.
APIs:
  insights-not-refreshed:
    why: EKS did not refresh its upgrade insights before a control plane upgrade, so they may be a day old or describe the previous upgrade.
    fix: Allow eks:StartInsightsRefresh and eks:DescribeInsightsRefresh.
Versions:
  target-beyond-catalog:
    why: This release of Upshift has no data on the target Kubernetes version, so the checks may miss problems.
    fix: Read the version's release notes, and use a newer Upshift or --catalog.
Add-ons:
  addon-setting-lost:
    why: Adopting a self-managed add-on as an EKS add-on overwrites it, and this setting cannot be expressed in its configuration values. After an update, this finding means that a setting has changed.
    fix: If you do not need the setting, plan with --accept-loss. Otherwise restore it from the backup.
  addon-needs-configuration:
    why: EKS marks this add-on version as requiring configuration values or an IAM role.
    fix: Check that the add-on has them.
  addon-unseen:
    why: A default add-on is not managed by EKS and could not be read, so the plan may not update it.
    fix: Grant read access to it, and plan again.
  corefile-lacks-ready:
    why: The pods of the EKS CoreDNS add-on never become Ready without the ready plugin.
    fix: Add the ready plugin to the Corefile.
  kube-proxy-waits:
    why: kube-proxy must stay within three minor versions of every kubelet, so it is updated after the nodes.
    fix: Nothing.
Health:
  update-retried:
    why: The last attempt at this EKS update failed, possibly while Upshift was not running. Upshift shows EKS's reason, and requests the update again.
    fix: If the cause is still there, fix it. Otherwise the update fails again.
  health-baseline:
    why: The Secret with a stage's health baseline could not be written or read, so a resumed run knows only what was healthy when the plan was made.
    fix: Allow the identity to create and read Secrets in kube-system.
  health-check:
    why: One of your Prometheus or CloudWatch checks is bad, or could not be judged. No disruptive step starts until it is good.
    fix: Fix the cause, or correct the check in the settings.
  health-checks-not-tried:
    why: Health checks, health URLs and verification hooks describe the present, so they are not tried on a saved snapshot.
    fix: Run the command on the cluster.
  health-url:
    why: One of your health check URLs does not respond as the settings expect.
    fix: Check the service behind it.
  verify-hook:
    why: One of your verification hooks failed.
    fix: Run the hook's command manually to see why.
Draining:
  nodes-replaced-unasked:
    why: Karpenter and EKS Auto Mode replace their nodes after each control plane upgrade, regardless of the plan's strategy.
    fix: Set NodePool disruption budgets to slow the replacement down.
Node groups:
  max-unavailable-capped:
    why: EKS refuses a maxUnavailable that is larger than the node group's maximum size, so the plan uses that size.
    fix: Lower maxUnavailable in the settings.
  scaling-group-overrides:
    why: An instance type in the mixed instances policy has a launch template of its own, so its new instances would keep the old kubelet.
    fix: Remove the override's launch template, or remove the Auto Scaling group from scalingGroups and replace its nodes yourself.
  scaling-group-unread:
    why: The node group's Auto Scaling group could not be read, so Upshift does not know what is attached to it.
    fix: Grant the permission that the finding names, or take a new snapshot.
  scaling-group-settings:
    why: Tags, suspended processes, lifecycle hooks, scaling policies and other settings that were put directly on an Auto Scaling group are deleted with its node group.
    fix: Run the commands in the finding for those that you still need.
  load-balancer-carried-over:
    why: The new node group is attached to the old node group's load balancers and target groups, but the tool that manages the attachment still refers to the old Auto Scaling group.
    fix: Point that tool at the new Auto Scaling group afterwards.
  load-balancer-attached:
    why: A load balancer or target group that is attached to a node group's Auto Scaling group loses its targets when the node group is deleted. Kubernetes reports no error.
    fix: Attach it to another node group's Auto Scaling group, or detach it.
  custom-ami-unnamed:
    why: Upshift cannot know which custom AMI contains the next kubelet version.
    fix: Name an AMI or a launch template version in the settings.
  custom-ami-unchanged:
    why: The node group already uses the AMI in the settings, so a node group update would not change its kubelet version.
    fix: Name an AMI that has the new kubelet version.
  ami-not-pinned:
    why: The recommended AMI release could not be read, so EKS uses the newest release at the time of the update.
    fix: Allow ssm:GetParameter, and plan again.
  nodes-not-patched:
    why: The plan cannot give these nodes a newer AMI, so they keep any security faults of the one that they have.
    fix: Name an AMI that suits the node group. Nodes outside managed node groups are patched by whatever launches them.
  update-strategy-unknown:
    why: The node group has an update strategy that this release of Upshift does not know, and therefore could not restore.
    fix: Do not set maxUnavailable for this node group in the settings.
  surge-unreservable:
    why: A capacity reservation needs an instance type and an Availability Zone, and those of the node group could not be read.
    fix: Grant read access to its subnets and launch template.
Going offline:
  cannot-go-offline:
    why: No instance may run during an offline control plane upgrade. Upshift can scale down only the managed node groups that it is allowed to change, and cannot stop an autoscaler that a GitOps tool would start again.
    fix: Remove the other compute first, or use another strategy.
  instances-running:
    why: An instance was started after the node groups were scaled to zero. Its kubelet could fall too many versions behind, and no gate has checked its pods.
    fix: Terminate the instance, or abandon the plan.
  webhook-blocks-outage:
    why: An admission webhook that fails closed was added or changed after an offline upgrade was planned. With no node to run on, it would reject writes that the upgrade needs.
    fix: Plan again. The new plan sets the webhook to fail open during the outage.
Maintenance windows:
  window-too-short:
    why: A disruptive step starts only if it should end inside a maintenance window, so one that is longer than every window would never start.
    fix: Give apply a longer window in the settings, or run it with --ignore-windows. For a node group, you can also raise its maxUnavailable and plan again.
  windows-ignored:
    why: With --ignore-windows, disruptive steps start outside the maintenance windows and during freezes.
    fix: Leave out the flag to keep to them.
Rollback:
  rollback-impossible:
    why: EKS rolls back only the last in-place control plane upgrade, within seven days, and only to a version that it still supports. No flag overrides that.
    fix: Fix the problem on the current version, or restore a backup to a new cluster.
  rollback-window:
    why: The rollback window is seven days from the end of the control plane upgrade. EKS reports only when the upgrade started, so the real deadline is slightly later than the one shown.
    fix: Start early enough to roll back the nodes first.
  rollback-nodes:
    why: No kubelet may be newer than its control plane.
    fix: A rollback plan first rolls back or stops these nodes, or has a manual step for them.
  rollback-fargate:
    why: A new Fargate pod gets the control plane's version, so no Fargate pod can run while the control plane is rolled back.
    fix: Accept the outage with --allow-restart, or move the workload to EC2.
  rollback-addon:
    why: The add-on version is not compatible with the earlier Kubernetes version.
    fix: A rollback plan downgrades the add-on.
  rollback-component:
    why: The component's release does not support the earlier Kubernetes version. A rollback does not downgrade components, because their CRDs and stored data may not allow it.
    fix: Check the component's documentation on downgrades, and install the release that the finding names.
  rollback-baseline:
    why: An upgrade records the healthy workloads and the add-on versions in a Secret in kube-system. Without it, a rollback cannot tell what the upgrade broke from what was broken before.
    fix: Check the applications yourself after the rollback.
  rollback-cordons:
    why: A failed node group update can leave its old nodes cordoned, and the pods need those nodes.
    fix: A rollback uncordons these nodes, except those that were cordoned before the upgrade.
  rollback-support:
    why: The earlier version is past standard support, so it needs the EXTENDED policy and costs more.
    fix: Upgrade again soon.
  rollback-in-code:
    why: A tool that has the cluster's version in its code would upgrade the cluster again.
    fix: Change the versions in that code back to the earlier ones.
Diagnosis:
  no-capacity:
    why: EC2 currently has no capacity for the node group's instance type in the Availability Zone.
    fix: Probe for capacity, and reserve capacity for the surge nodes.
  no-quota:
    why: Another instance would exceed the account's vCPU quota.
    fix: Request a quota increase, or update the node group without surge nodes.
  nodes-did-not-join:
    why: EKS gives a new instance 15 minutes to become a Ready node.
    fix: Read the instance's boot log.
  eviction-blocked:
    why: EKS gives a node 15 minutes to drain, then fails the node group update with PodEvictionFailure.
    fix: Remove what blocks the eviction of the pod that the finding names, and apply the plan again.
  instance-held:
    why: A lifecycle hook holds an instance while it drains. Completing the lifecycle action also stops the drain.
    fix: Wait, unless it is acceptable to terminate its pods.
  pod-crashing:
    why: A container of the pod exits again and again, or cannot be started. After an upgrade, the new node version may be the cause.
    fix: Read the logs of the container's last run.
  slow-image-pull:
    why: A new node has no cached images. In a VPC with no endpoints for ECR and S3, each image pull goes through the internet.
    fix: Wait while the node is new; otherwise read the pod's events.
  csi-node-not-ready:
    why: No volume can attach to a node until the CSI driver's pod on that node is Ready.
    fix: Wait while the node is new; otherwise read the pod's events.
  addon-conflict:
    why: EKS would overwrite a field that someone else has set.
    fix: Move the edit into the add-on's configuration values.
  addon-has-no-nodes:
    why: An add-on update finishes only when the add-on's pods are Ready, and they need a node.
    fix: Add at least one node.
  volume-zone-empty:
    why: An EBS volume can attach only to a node in its own Availability Zone.
    fix: Scale up a node group that has a subnet in that zone.
  pod-unschedulable:
    why: No schedulable node satisfies this pod's resource requests, selectors and tolerations.
    fix: Read the pod's events.
  roll-unfinished:
    why: A failed node group update leaves both old and new nodes running, with the old ones cordoned.
    fix: Apply the plan again.
  drain-unfinished:
    why: A drain by Upshift has not finished. Its nodes stay cordoned, and some may be excluded from their load balancers, which kubectl uncordon does not undo.
    fix: Apply the plan again, or apply it with --abandon.
  canary-left:
    why: A canary has left a temporary node group, a label or a taint, and Upshift has no record of it. The node group is billed, and the marks affect the scheduler and Cluster Autoscaler.
    fix: Run the commands that the finding gives, or apply the plan that made the canary with --abandon.
  reservation-left:
    why: A capacity reservation is billed whether or not it is used.
    fix: Cancel it, unless a run is using it.
  temporary-change:
    why: A run of Upshift has temporarily changed a size, a cordon, a failure policy or another setting, and has not undone that yet. In 'upshift doctor', this is a blocker if something is down because of it. Checks and plans use the original values.
    fix: Finish the plan, or run 'upshift apply --abandon --cluster NAME'.
  change-not-restored:
    why: A temporary change could not be undone. The other changes were undone, and this one stays recorded.
    fix: Fix the cause that the finding names, then run the same command again.
  canary-unproven:
    why: A canary that no application pod ran on has shown only that the new nodes join the cluster.
    fix: Find out why the scheduler placed the pods elsewhere, or use a larger canary.
  canary-coverage:
    why: A canary tests only the workloads whose pods ran on it. The others meet the new node version in the node group update, which cannot be paused or undone.
    fix: To test more workloads, use a larger canary.
  no-canary:
    why: Upshift can try a new version on a few nodes only where it decides which nodes are replaced, and when.
    fix: Try the new version on a cluster that matters less first.
  not-undone:
    why: Upshift can move pods back only while their old nodes exist, and only if it made every change itself. Otherwise a failed soak only stops the run.
    fix: Have someone at hand while the plan is applied.
  canary-pods-stay:
    why: A pod cannot move to a canary if it selects its node group or its node by name, has no controller, has a local volume, or would lose emptyDir data. It first meets the new version in the node group update, which cannot be undone.
    fix: Select nodes by a label of your own, or accept the loss of emptyDir data with --allow-eviction.
  canary-cost:
    why: A canary's instances run in addition to the node group's own and to its surge. The pods that try the canary move there and back.
    fix: Nothing needs to be done. A smaller canary costs less, and exercises fewer workloads.
  canary-differs:
    why: A canary is a copy of the node group as EKS describes it. What was set directly on the Auto Scaling group is not copied, apart from load balancers and target groups, and what could not be read cannot be copied.
    fix: Check that the new nodes work without what the finding names, or grant the permission that is missing.
  canary-unsoaked:
    why: Without a soak, a canary finds only the faults that keep a pod from becoming Ready.
    fix: Plan with a soak, such as --soak 15m.
  canary-unused:
    why: The plan was made with --canary, but it replaces no nodes, so there is nothing to try.
    fix: Nothing needs to be done.
  edit-kept:
    why: Someone overwrote a value that Upshift had changed temporarily. Upshift keeps the new value, and does not restore the original one.
    fix: Check that it is the value that you want.
  changes-not-copied:
    why: Temporary changes are recorded on the Lease, and copied to Secrets in case the Lease is deleted. Without the copy, only the plan file could then tell what to restore.
    fix: Allow the identity to get and create Secrets in kube-system.
Moving workloads:
  target-too-small:
    why: The pods that move would not all fit, given their requests, their anti-affinity and the nodes' pod limits. When you retire a node group in a cluster with Karpenter or EKS Auto Mode, this is only a warning, because they launch the missing nodes.
    fix: Add as many nodes as the finding says.
  target-addresses:
    why: Each pod that moves to a node needs an IP address in the node group's subnets.
    fix: Free up IP addresses, or choose a node group with other subnets.
  architecture-differs:
    why: An image that is built for one CPU architecture does not start on another. Fargate is amd64.
    fix: Choose nodes of the same architecture, or check that every image is built for both.
  move-takes-pods-down:
    why: For a StatefulSet, a Deployment with the Recreate strategy, or a pod whose volume only one node can mount, the old pod is terminated before its replacement starts.
    fix: Apply the plan at a time when that downtime is acceptable.
  no-readiness-gate:
    why: Without a pod readiness gate, a pod is Ready before the load balancer sends it requests, so a rollout can terminate the old pods too early.
    fix: Label the namespace elbv2.k8s.aws/pod-readiness-gate-inject=enabled before you apply.
  ec2-security-groups:
    why: A pod on EC2 uses its node's security groups, which a database may not allow.
    fix: Allow the nodes' security groups wherever those of the Fargate pods are allowed.
  ec2-credentials:
    why: On EC2, the node's IAM role pulls images, and a pod with no IAM role of its own may use that role.
    fix: Let that role pull from your registries, and grant it no more than every pod may have.
  fargate-log-router:
    why: Fargate's built-in Fluent Bit log router does not run on EC2, so the moved pods' logs are no longer shipped.
    fix: Run a log agent on the nodes first.
  load-balancer-permissions:
    why: The load balancer controller must add rules to the nodes' security group to reach pods on them. That was not needed for Fargate.
    fix: Check its IAM role, and the cluster's tag on the nodes' security group.
  left-on-fargate:
    why: A running Job, a pod without a controller or an operator's pod has no template that Upshift can edit, and EKS deletes it with its Fargate profile.
    fix: Let the Job finish, and recreate the other pods with the annotation.
  live-patch:
    why: Upshift patches the live object, so the next deploy restores the pod template from the workload's source.
    fix: Make the edit that the finding gives in that source.
  pinned-to-nodegroup:
    why: A workload that selects a label which only the retired node group has could not be scheduled.
    fix: Plan with --to-nodegroup, so that Upshift changes the selector. Edit a DaemonSet yourself.
  pinned-by-name:
    why: A node group's name changes each time that it is replaced. A custom label is copied to the replacement node group.
    fix: Label the node group, and plan with --pin KEY=VALUE.
  last-nodegroup:
    why: The cluster would be left with no nodes for CoreDNS and its other pods.
    fix: Add a node group first, or replace this one.
  node-role-shared:
    why: When the last managed node group that uses an IAM role is deleted, EKS removes the role from aws-auth. Self-managed and Karpenter nodes with that role then become NotReady.
    fix: Give those nodes their own role, or keep an empty managed node group with this role.
  user-data:
    why: AL2023 starts its kubelet with nodeadm and has no bootstrap.sh, and Bottlerocket runs no script at all. Upshift does not translate user data.
    fix: Create a launch template version for the new operating system, and name it with --launch-template-version.
  metadata-hop-limit:
    why: With an IMDS hop limit of 1, which AL2023 node groups get by default, pods cannot reach the instance metadata service.
    fix: Give pods their own IAM roles, or set the hop limit to 2 in a launch template.
  scaling-group-unnamed:
    why: Upshift replaces self-managed nodes only if each is in an Auto Scaling group for which the settings name a launch template version.
    fix: Name the versions under scalingGroups, or complete the manual step.
  endpoint-not-ready:
    why: A pod that has moved gets no requests until its Service's EndpointSlices list it as ready.
    fix: Check the Service's ports, and the pod's readiness.
  target-unhealthy:
    why: The load balancer does not send requests to a pod that has moved.
    fix: Check that the nodes' security groups allow traffic from the load balancer.
  controller-errors:
    why: A controller logs an error that it did not log in the 20 minutes before the change.
    fix: Read its log. Ignore the finding in the settings if the error is harmless.
  controller-log-unread:
    why: A controller's log could not be read, so it is unknown whether the change causes errors in it.
    fix: Grant get on pods/log, or read the log yourself.
  pods-remain:
    why: EKS deletes a Fargate profile's pods with the profile. It terminates a deleted node group's nodes after five minutes, even if pods still run on them.
    fix: Move the pods or let them finish, then apply the plan again.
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
    fix: Pin a release that exists for every Kubernetes version in the upgrade path.
  controller-iam-unknown:
    why: A new release of a controller needs more IAM actions, and whether its role has them could not be tested.
    fix: Check the role yourself, or grant iam:SimulatePrincipalPolicy.
  controller-note:
    why: A release in the upgrade path changes behavior or requires manual work, such as restarting sidecars. This is a warning if the cluster appears to be affected.
    fix: Read the note, and do what it says.
  controller-release-bad:
    why: The release has a known bug.
    fix: Choose another patch release.
  controller-replaces-nodes:
    why: A release of Karpenter may mark every existing node as drifted, and so replace them all.
    fix: Check the NodePool disruption budgets, which limit how many nodes are replaced at a time.
  crds-owned-elsewhere:
    why: A controller's CRDs belong to the release of another chart, which Upshift will not replace.
    fix: Upgrade the controller as it was installed, and name its owner in the settings.
  release-of-terraform:
    why: Terraform's helm_release installed a Helm release that the plan upgrades with Helm, so Terraform's next apply would undo the upgrade.
    fix: Plan again, which makes it a manual step. If Terraform no longer manages the release, name helm as its owner in the settings.
  image-pinned:
    why: A Helm release's values set the image tag or digest, so the old image would keep running under the new chart version.
    fix: Remove that from the values, or pass --unpin-image.
  nodepool-does-not-drift:
    why: A NodePool's AMI selection or disruption budgets keep Karpenter from updating its nodes to a new version.
    fix: Give its EC2NodeClass an AMI alias, or remove the NodePool disruption budget of zero.
  nodepool-forces-drain:
    why: With a terminationGracePeriod, Karpenter deletes pods regardless of their PDBs and do-not-disrupt annotations.
    fix: Check that the NodePool's pods can tolerate that.
  nodepool-not-ready:
    why: Karpenter launches no node for a NodePool that is not Ready, or whose EC2NodeClass is not, so it cannot replace drifted nodes.
    fix: Read its status conditions, and Karpenter's log.
  release-pending:
    why: Another operation on a Helm release is in progress, and Helm refuses to change the release until it finishes.
    fix: Wait for it. If the operation is no longer running, delete the Secret of that revision.
Terraform:
  tf-exceeds-step:
    why: The plan that Terraform made for one of Upshift's steps would change more than the step says.
    fix: Apply the other change by itself first, or name its address under terraform.mayChange, which never covers a replacement of nodes.
  tf-misses-step:
    why: The plan that Terraform made for one of Upshift's steps does not give the resource the step's version.
    fix: Check the variables that the settings name, and any ignore_changes.
  tf-overwrites-addon:
    why: Terraform would update an add-on with OVERWRITE, which discards settings that were made in the cluster and are not in the add-on's configuration values.
    fix: Set resolve_conflicts_on_update to PRESERVE, or move the settings into configuration_values.
  tf-stale:
    why: The Terraform plan starts from a version that the cluster no longer has.
    fix: Plan again, with a refresh.
  tf-unconfigured:
    why: The cluster's tags or names suggest that Terraform manages it, and its next apply would undo a change made without it.
    fix: Add the section terraform to the settings, or set the new versions in the code afterwards.
  tf-values-kept:
    why: Upshift writes each new version to a variable file. A Terraform apply from a checkout without that file would undo the change.
    fix: Commit the file.
Releases:
  release-behind:
    why: The cluster runs a later version than the release pins, and an upgrade never downgrades anything.
    fix: Use a later release, or remove the entry from it.
  release-drift:
    why: The cluster lacks something that the release pins, or runs another version of it, so it is not what was tested.
    fix: Run 'upshift plan upgrade --release'. It reports any difference that it cannot fix.
  release-unpinned:
    why: The cluster runs something that the release does not name.
    fix: Add it to the release, or remove it from the cluster.
