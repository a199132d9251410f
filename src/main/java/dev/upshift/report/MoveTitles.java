package dev.upshift.report;

import dev.upshift.model.kube.Siting;
import dev.upshift.plan.Move;
import dev.upshift.plan.Pool;

/** The titles of the actions that move pods. */
final class MoveTitles implements Move.MoveVisitor<String> {
    @Override
    public String setCanary(Move.SetCanary action) {
        return (action.present() ? "Start" : "Remove") + " the canary "
                + action.canary().ref().path();
    }

    @Override
    public String setPace(Move.SetPace action) {
        return "Roll %s with maxUnavailable %s, maxSurge %s"
                .formatted(
                        action.workload(),
                        action.to().maxUnavailable(),
                        action.to().maxSurge());
    }

    @Override
    public String moveWorkload(Move.MoveWorkload action) {
        return (action.handedOff() ? "See " + action.workload() + " run " : "Run " + action.workload() + " ")
                + action.siting();
    }

    @Override
    public String annotateAddon(Move.AnnotateAddon action) {
        return "Configure add-on " + action.name()
                + (action.platform() == Siting.Platform.EC2 ? " to stay on EC2" : " to allow Fargate");
    }

    @Override
    public String deleteFargateProfile(Move.DeleteFargateProfile action) {
        return "Delete Fargate profile " + action.name();
    }

    @Override
    public String createNodegroup(Move.CreateNodegroup action) {
        return "Create node group " + action.name() + " on " + action.amiType();
    }

    @Override
    public String setCordon(Move.SetCordon action) {
        return (action.cordoned() ? "Cordon " : "Lift our cordons on ") + action.pool();
    }

    @Override
    public String setFrozen(Move.SetFrozen action) {
        return action.frozen()
                ? "Freeze the size of node group " + action.nodegroup()
                : "Let node group %s scale from %d to %d"
                        .formatted(action.nodegroup(), action.minSize(), action.maxSize());
    }

    @Override
    public String setScalingGroup(Move.SetScalingGroup action) {
        return action.grows()
                ? "Add an instance of template version %d to %s".formatted(action.templateVersion(), action.name())
                : "Set the maximum size of %s to %d".formatted(action.name(), action.maxSize());
    }

    @Override
    public String drainNodes(Move.DrainNodes action) {
        return (action.pool() instanceof Pool.Outdated ? "Drain and replace " : "Drain ") + action.pool();
    }

    @Override
    public String deleteNodegroup(Move.DeleteNodegroup action) {
        return "Delete node group " + action.name();
    }
}
