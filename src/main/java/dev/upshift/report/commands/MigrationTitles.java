package dev.upshift.report.commands;

import dev.upshift.model.kube.PlacementPatch;
import dev.upshift.plan.DrainTarget;
import dev.upshift.plan.MigrationAction;

/** The titles of the actions that move pods. */
final class MigrationTitles implements MigrationAction.MoveVisitor<String> {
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
}
