package dev.upshift.run.step;

import dev.upshift.model.aws.Status;
import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.plan.Action;
import dev.upshift.plan.Step;

/** Brings a node group's update configuration to a value. Both ends of a bracket do that. */
final class UpdateConfigChange implements Handler {
    private final Workbench bench;
    private final Action.SetUpdateConfig action;
    private final TrackedUpdate update;

    UpdateConfigChange(Workbench bench, Step step, Action.SetUpdateConfig action) {
        this.bench = bench;
        this.action = action;
        update = new TrackedUpdate(
                bench,
                step,
                UpdateSubject.nodegroup(action.nodegroup()),
                found -> found.type() == Update.Type.CONFIG_UPDATE);
    }

    @Override
    public StepState observe() {
        return update.observe(() -> bench.eks()
                .nodegroup(action.nodegroup())
                .filter(group -> group.status() != Status.DELETING)
                .filter(group -> !group.updateConfig().equals(action.to()))
                .map(group -> "Node group " + group.name() + " does not report its new update configuration."));
    }

    @Override
    public void advance() {
        update.send(
                "Setting how EKS rolls node group " + action.nodegroup() + ".",
                token -> bench.eks().updateNodegroupConfig(action.nodegroup(), action.to(), token));
    }
}
