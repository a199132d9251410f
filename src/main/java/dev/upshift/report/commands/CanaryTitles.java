package dev.upshift.report.commands;

import dev.upshift.plan.CanaryAction;

/** The titles of the actions that try a new node version on a canary. */
final class CanaryTitles implements CanaryAction.CanaryVisitor<String> {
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
}
