package dev.upshift.report.commands;

import dev.upshift.model.Durations;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.Owner;
import dev.upshift.model.Words;
import dev.upshift.model.aws.UpdateConfig;
import dev.upshift.model.kube.PlacementPatch;
import dev.upshift.plan.Action;
import dev.upshift.plan.CanaryAction;
import dev.upshift.plan.ControllerChange;
import dev.upshift.plan.DrainTarget;
import dev.upshift.plan.EveryAction;
import dev.upshift.plan.Goal;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.NodeImage;
import dev.upshift.report.layout.TextStyle;
import java.util.List;
import java.util.Objects;

/** Gives each action a title: one short line in the imperative, safe to print. */
public final class ActionTitles implements EveryAction<String> {
    private ActionTitles() {}

    public static String of(Action action) {
        return TextStyle.clean(action.accept(new ActionTitles()));
    }

    @Override
    public String upgradeControlPlane(Action.UpgradeControlPlane action) {
        return "Upgrade the control plane to " + action.to() + forced(action.force());
    }

    @Override
    public String updateAddon(Action.UpdateAddon action) {
        return "Update add-on " + action.name() + " to " + action.to();
    }

    @Override
    public String adoptAddon(Action.AdoptAddon action) {
        return "Adopt " + action.name().addonName() + " as an EKS add-on at " + action.to();
    }

    @Override
    public String rollNodegroup(Action.RollNodegroup action) {
        // In a patch, the AMI is all that changes.
        String ami = action.image() instanceof NodeImage.EksRelease eks && eks.release() != null
                ? ", AMI " + eks.release()
                : "";
        return "Update node group " + action.name() + " to " + action.to() + ami + forced(action.force());
    }

    @Override
    public String setUpdateConfig(Action.SetUpdateConfig action) {
        UpdateConfig config = action.to();
        String limit = config.maxUnavailablePercentage() == null
                ? Words.count(Objects.requireNonNullElse(config.maxUnavailable(), 1), "node")
                : config.maxUnavailablePercentage() + "% of its nodes";
        String order = config.strategy() == UpdateConfig.Strategy.MINIMAL ? ", without a surge" : "";
        return "Set node group " + action.nodegroup() + " to update " + limit + " at a time" + order;
    }

    @Override
    public String restartWorkload(Action.RestartWorkload action) {
        return "Restart " + action.workload() + " on Fargate at " + action.to();
    }

    @Override
    public String awaitNodes(Action.AwaitNodes action) {
        return "Wait for " + action.nodes() + " to reach " + action.to();
    }

    @Override
    public String handoff(Action.Handoff action) {
        return "Manual step"
                + (action.owner() == Owner.OPERATOR
                        ? ""
                        : " in " + action.owner().title()) + ": " + action.goal();
    }

    @Override
    public String runHook(Action.RunHook action) {
        return "Run hook " + action.hook().name();
    }

    @Override
    public String soak(Action.Soak action) {
        List<String> subjects = action.subjects().stream()
                .map(ref -> ref.is(ObjectKind.NODEGROUP) ? "node group " + ref.name() : ref.toString())
                .toList();
        return "Soak " + Words.list(subjects) + " for " + Durations.format(action.duration());
    }

    @Override
    public String verify(Action.Verify action) {
        return "Verify the cluster"
                + action.goals().stream()
                        .map(Goal::bare)
                        .filter(Goal.ControlPlaneAt.class::isInstance)
                        .map(goal -> " at " + ((Goal.ControlPlaneAt) goal).version())
                        .findFirst()
                        .orElse("");
    }

    @Override
    public String scaleNodegroup(Action.ScaleNodegroup action) {
        return "Scale node group " + action.nodegroup() + " to "
                + Words.count(action.to().desired(), "node");
    }

    @Override
    public String scaleWorkload(Action.ScaleWorkload action) {
        return "Scale " + action.workload() + " to " + Words.count(action.replicas(), "replica");
    }

    @Override
    public String setFailurePolicy(Action.SetFailurePolicy action) {
        return "Set webhook " + action.webhook().name() + " to fail " + (action.failsClosed() ? "closed" : "open");
    }

    @Override
    public String setInstanceType(Action.SetInstanceType action) {
        return "Set node group " + action.nodegroup() + " to launch "
                + Objects.requireNonNullElse(action.instanceType(), "its original instance type");
    }

    @Override
    public String reserveCapacity(Action.ReserveCapacity action) {
        return "Reserve " + action.instanceType() + " for node group " + action.nodegroup();
    }

    @Override
    public String releaseCapacity(Action.ReleaseCapacity action) {
        return "Cancel the Capacity Reservations for node group " + action.nodegroup();
    }

    @Override
    public String rollBackControlPlane(Action.RollBackControlPlane action) {
        return "Roll the control plane back to " + action.to() + forced(action.force());
    }

    @Override
    public String enableExtendedSupport(Action.EnableExtendedSupport action) {
        return "Allow extended support, for " + action.forVersion();
    }

    @Override
    public String setCanary(MigrationAction.SetCanary action) {
        return (action.present() ? "Start" : "Remove") + " the canary "
                + action.canary().ref().path();
    }

    @Override
    public String setPace(MigrationAction.SetPace action) {
        return "Set the rollout strategy of %s to maxUnavailable %s, maxSurge %s"
                .formatted(
                        action.workload(),
                        action.to().maxUnavailable(),
                        action.to().maxSurge());
    }

    @Override
    public String moveWorkload(MigrationAction.MoveWorkload action) {
        return (action.handedOff() ? "Check that " + action.workload() + " runs " : "Run " + action.workload() + " ")
                + action.siting();
    }

    @Override
    public String annotateAddon(MigrationAction.AnnotateAddon action) {
        return "Configure add-on " + action.name()
                + (action.platform() == PlacementPatch.Platform.EC2 ? " to stay on EC2" : " to allow Fargate");
    }

    @Override
    public String deleteFargateProfile(MigrationAction.DeleteFargateProfile action) {
        return "Delete Fargate profile " + action.name();
    }

    @Override
    public String createNodegroup(MigrationAction.CreateNodegroup action) {
        return "Create node group " + action.name() + " on " + action.amiType();
    }

    @Override
    public String setCordon(MigrationAction.SetCordon action) {
        return (action.cordoned() ? "Cordon " : "Remove Upshift's cordons from ") + action.pool();
    }

    @Override
    public String setFrozen(MigrationAction.SetFrozen action) {
        return action.frozen()
                ? "Freeze the size of node group " + action.nodegroup()
                : "Let node group %s scale from %d to %d"
                        .formatted(action.nodegroup(), action.minSize(), action.maxSize());
    }

    @Override
    public String setScalingGroup(MigrationAction.SetScalingGroup action) {
        return action.grows()
                ? "Add an instance of launch template version %d to %s"
                        .formatted(action.templateVersion(), action.name())
                : "Set the maximum size of %s to %d".formatted(action.name(), action.maxSize());
    }

    @Override
    public String drainNodes(MigrationAction.DrainNodes action) {
        if (action.first() != null) {
            return "Drain and replace " + action.first() + " of " + action.pool();
        }
        return (action.pool() instanceof DrainTarget.Outdated ? "Drain and replace " : "Drain ") + action.pool();
    }

    @Override
    public String deleteNodegroup(MigrationAction.DeleteNodegroup action) {
        return "Delete node group " + action.name();
    }

    @Override
    public String setCanaryNodes(CanaryAction.SetCanaryNodes action) {
        return action.marked()
                ? "Choose %s of the nodes of node group %s for its canary".formatted(action.size(), action.nodegroup())
                : "Remove the canary labels from node group " + action.nodegroup();
    }

    @Override
    public String setTemporaryNodegroup(CanaryAction.SetTemporaryNodegroup action) {
        return action.present()
                ? "Create temporary node group " + action.name() + " at " + action.version()
                : "Delete temporary node group " + action.name();
    }

    @Override
    public String setCanaryTaints(CanaryAction.SetCanaryTaints action) {
        return action.present()
                ? "Make the scheduler prefer " + action.canary()
                : "Remove the taints that favour " + action.canary();
    }

    @Override
    public String confirmCanary(CanaryAction.ConfirmCanary action) {
        return "Check which workloads run on " + action.canary();
    }

    @Override
    public String promoteCanary(CanaryAction.PromoteCanary action) {
        return "Accept the canary of node group " + action.nodegroup();
    }

    @Override
    public String setMoveTrial(CanaryAction.SetMoveTrial action) {
        return (action.begins()
                        ? "Record how to move the pods back to node group "
                        : "End the trial of the move off node group ")
                + action.nodegroup();
    }

    @Override
    public String upgradeCrds(ControllerChange.UpgradeCrds action) {
        return "Upgrade the CRDs of " + action.name() + " to " + action.chart().appVersion();
    }

    @Override
    public String upgradeController(ControllerChange.UpgradeController action) {
        return "Upgrade " + action.name() + " to " + action.to();
    }

    @Override
    public String setDriftHold(ControllerChange.SetDriftHold action) {
        return (action.held() ? "Pause" : "Resume") + " drift replacement in NodePool " + action.nodePool();
    }

    @Override
    public String setPoolEmpty(ControllerChange.SetPoolEmpty action) {
        return action.empty()
                ? "Terminate the nodes of NodePool " + action.nodePool()
                : "Let NodePool " + action.nodePool() + " launch nodes again";
    }

    @Override
    public String setAmis(ControllerChange.SetAmis action) {
        return "Set EC2NodeClass " + action.nodeClass() + " to "
                + action.to().alias().map(Object::toString).orElse("older AMIs");
    }

    @Override
    public String setTestPool(ControllerChange.SetTestPool action) {
        return (action.present() ? "Create" : "Delete") + " NodePool " + action.nodePool();
    }

    @Override
    public String uncordonPool(ControllerChange.UncordonPool action) {
        return "Uncordon the nodes of NodePool " + action.nodePool() + " that Upshift cordoned";
    }

    private static String forced(boolean force) {
        return force ? ", with force" : "";
    }
}
