package dev.upshift.run.step;

import dev.upshift.model.kube.Workload;
import dev.upshift.plan.Move;
import dev.upshift.plan.Step;

/** Sets how a Deployment rolls. */
final class PaceChange extends Decider {
    private final Move.SetPace action;

    PaceChange(Workbench bench, Step step, Move.SetPace action) {
        super(bench, step);
        this.action = action;
    }

    @Override
    public StepState observe() {
        boolean differs = bench.ports()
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
                        () -> bench.workloads().setPace(action.workload(), action.to()))
                : StepState.DONE;
    }
}
