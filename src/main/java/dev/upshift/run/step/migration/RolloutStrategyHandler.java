package dev.upshift.run.step.migration;

import dev.upshift.model.kube.Workload;
import dev.upshift.plan.MigrationAction;
import dev.upshift.run.step.api.ActionHandler;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;

/** Sets a Deployment's rollout strategy: its maxUnavailable and maxSurge. */
public final class RolloutStrategyHandler extends ActionHandler<MigrationAction.SetPace> {

    public RolloutStrategyHandler(StepContext context, MigrationAction.SetPace action) {
        super(context, action);
    }

    @Override
    public StepState observe() {
        boolean differs = context.kube()
                .workload(action.workload())
                .filter(workload -> workload.rollout().style() == Workload.Style.ROLLING
                        && !workload.pace().equals(action.to()))
                .isPresent();
        return differs
                ? context.toDo(
                        "Setting maxUnavailable %s and maxSurge %s on %s."
                                .formatted(
                                        action.to().maxUnavailable(),
                                        action.to().maxSurge(),
                                        action.workload()),
                        writers -> writers.kube().setRolloutStrategy(action.workload(), action.to()))
                : StepState.DONE;
    }
}
