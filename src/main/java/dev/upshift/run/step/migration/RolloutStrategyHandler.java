package dev.upshift.run.step.migration;

import dev.upshift.model.kube.Workload;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.Step;
import dev.upshift.run.step.api.AbstractHandler;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;

/** Sets a Deployment's rollout strategy: its maxUnavailable and maxSurge. */
public final class RolloutStrategyHandler extends AbstractHandler {
    private final MigrationAction.SetPace action;

    public RolloutStrategyHandler(StepContext context, Step step, MigrationAction.SetPace action) {
        super(context, step);
        this.action = action;
    }

    @Override
    public StepState observe() {
        boolean differs = context.ports()
                .kube()
                .workload(action.workload())
                .filter(workload -> workload.rollout().style() == Workload.Style.ROLLING
                        && !workload.pace().equals(action.to()))
                .isPresent();
        return differs
                ? toDo(
                        "Setting maxUnavailable %s and maxSurge %s on %s."
                                .formatted(
                                        action.to().maxUnavailable(),
                                        action.to().maxSurge(),
                                        action.workload()),
                        () -> context.workloads().setPace(action.workload(), action.to()))
                : StepState.DONE;
    }
}
