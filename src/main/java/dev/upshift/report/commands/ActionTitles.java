package dev.upshift.report.commands;

import dev.upshift.model.Durations;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.Owner;
import dev.upshift.model.Words;
import dev.upshift.model.aws.UpdateConfig;
import dev.upshift.plan.Action;
import dev.upshift.plan.CanaryAction;
import dev.upshift.plan.ControllerChange;
import dev.upshift.plan.Goal;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.NodeImage;
import dev.upshift.report.layout.TextStyle;
import java.util.List;
import java.util.Objects;

/** Gives each action a title: one short line in the imperative, safe to print. */
public final class ActionTitles implements Action.Visitor<String> {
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

    private static String forced(boolean force) {
        return force ? ", with force" : "";
    }

    @Override
    public String move(MigrationAction action) {
        return action.accept(new MigrationTitles());
    }

    @Override
    public String canary(CanaryAction action) {
        return action.accept(new CanaryTitles());
    }

    @Override
    public String controllerChange(ControllerChange action) {
        return action.accept(new ControllerTitles());
    }
}
