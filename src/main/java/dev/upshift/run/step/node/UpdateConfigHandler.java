package dev.upshift.run.step.node;

import dev.upshift.model.aws.Status;
import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.plan.Action;
import dev.upshift.plan.Step;
import dev.upshift.run.step.api.Handler;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import dev.upshift.run.step.api.TrackedUpdate;

/** Sets a node group's update configuration. It is used both to make the temporary change and to undo it. */
public final class UpdateConfigHandler implements Handler {
    private final StepContext context;
    private final Action.SetUpdateConfig action;
    private final TrackedUpdate update;

    public UpdateConfigHandler(StepContext context, Step step, Action.SetUpdateConfig action) {
        this.context = context;
        this.action = action;
        update = new TrackedUpdate(
                context,
                step,
                UpdateSubject.nodegroup(action.nodegroup()),
                found -> found.type() == Update.Type.CONFIG_UPDATE);
    }

    @Override
    public StepState observe() {
        return update.observe(() -> context.eks()
                .nodegroup(action.nodegroup())
                .filter(group -> group.status() != Status.DELETING)
                .filter(group -> !group.updateConfig().equals(action.to()))
                .map(group -> "Node group " + group.name() + " does not report its new update configuration."));
    }

    @Override
    public void advance() {
        update.send(
                "Setting the update configuration of node group " + action.nodegroup() + ".",
                token -> context.eks().updateNodegroupConfig(action.nodegroup(), action.to(), token));
    }
}
