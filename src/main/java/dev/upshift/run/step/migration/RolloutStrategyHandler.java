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
        Workload.Pace to = action.to();
        String change = "Setting maxUnavailable %s and maxSurge %s on %s."
                .formatted(to.maxUnavailable(), to.maxSurge(), action.workload());
        return differs
                ? context.toDo(change, writers -> writers.kube().setRolloutStrategy(action.workload(), to))
                : StepState.DONE;
    }
}
