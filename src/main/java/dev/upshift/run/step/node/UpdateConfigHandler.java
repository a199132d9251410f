package dev.upshift.run.step.node;

import dev.upshift.plan.Action;
import dev.upshift.run.step.api.ActionHandler;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import dev.upshift.run.step.api.TrackedUpdate;

/** Sets a node group's update configuration. It is used both to make the temporary change and to undo it. */
public final class UpdateConfigHandler extends ActionHandler<Action.SetUpdateConfig> {
    private final TrackedUpdate update = TrackedUpdate.ofConfig(context, action.nodegroup());

    public UpdateConfigHandler(StepContext context, Action.SetUpdateConfig action) {
        super(context, action);
    }

    @Override
    public StepState observe() {
        return update.observe(
                () -> context.remainingNodegroup(action.nodegroup())
                        .filter(group -> !group.updateConfig().equals(action.to()))
                        .map(group -> "Node group " + group.name() + " does not report its new update configuration."),
                sender -> sender.send(
                        "Setting the update configuration of node group " + action.nodegroup() + ".",
                        (writers, token) ->
                                writers.eks().updateNodegroupConfig(action.nodegroup(), action.to(), token)));
    }
}
