package dev.upshift.run.step;

import dev.upshift.model.kube.Workload;
import dev.upshift.model.settings.Timeout;
import dev.upshift.plan.Action;
import dev.upshift.plan.Step;

/** Stops a workload, or gives it its replicas back. */
final class ReplicasChange implements Handler {
    private final Workbench bench;
    private final Step step;
    private final Action.ScaleWorkload action;
    private final Patience toEnd;

    ReplicasChange(Workbench bench, Step step, Action.ScaleWorkload action) {
        this.bench = bench;
        this.step = step;
        this.action = action;
        toEnd = bench.patience(Timeout.ROLLOUT);
    }

    @Override
    public StepState observe() {
        Workload workload = bench.ports().kube().workload(action.workload()).orElse(null);
        if (workload == null) {
            return StepState.DONE;
        }
        int desired = workload.replicas().desired();
        if (action.replicas() > 0) {
            // Any other number than ours is someone's later decision.
            return desired == 0 ? StepState.TO_DO : StepState.DONE;
        }
        if (desired > 0) {
            return StepState.TO_DO;
        }
        if (bench.world().podsIn(workload.namespace()).stream()
                .noneMatch(
                        pod -> action.workload().equals(pod.controller()) && (pod.isActive() || pod.terminating()))) {
            return StepState.DONE;
        }
        return toEnd.hasRunOut()
                ? new StepState.Failed(
                        "The pods of " + action.workload() + " did not end within " + toEnd + ".",
                        "Look for finalizers on them. Then apply the plan again.")
                : new StepState.Running("Waiting for the pods of " + action.workload() + " to end.");
    }

    @Override
    public void advance() {
        bench.change(
                step,
                "Scaling " + action.workload() + " to " + action.replicas() + ".",
                () -> bench.ports().kube().scale(action.workload(), action.replicas()));
    }
}
