package dev.upshift.run.step.offline;

import dev.upshift.model.kube.Workload;
import dev.upshift.model.settings.Timeout;
import dev.upshift.plan.Action;
import dev.upshift.plan.Step;
import dev.upshift.run.step.api.Handler;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import dev.upshift.run.step.api.WaitTimer;

/** Scales a workload to zero, or restores its replica count. */
public final class ReplicasHandler implements Handler {
    private final StepContext context;
    private final Step step;
    private final Action.ScaleWorkload action;
    private final WaitTimer toEnd;

    public ReplicasHandler(StepContext context, Step step, Action.ScaleWorkload action) {
        this.context = context;
        this.step = step;
        this.action = action;
        toEnd = context.timer(Timeout.ROLLOUT);
    }

    @Override
    public StepState observe() {
        Workload workload = context.ports().kube().workload(action.workload()).orElse(null);
        if (workload == null) {
            return StepState.DONE;
        }
        int desired = workload.replicas().desired();
        if (action.replicas() > 0) {
            // Any replica count other than zero was set by someone else later, and stays.
            return desired == 0 ? StepState.TO_DO : StepState.DONE;
        }
        if (desired > 0) {
            return StepState.TO_DO;
        }
        if (context.live().podsIn(workload.namespace()).stream()
                .noneMatch(
                        pod -> action.workload().equals(pod.controller()) && (pod.isActive() || pod.terminating()))) {
            return StepState.DONE;
        }
        return toEnd.hasRunOut()
                ? new StepState.Failed(
                        "The pods of " + action.workload() + " did not terminate within " + toEnd + ".",
                        "Check the pods for finalizers. Then apply the plan again.")
                : new StepState.Running("Waiting for the pods of " + action.workload() + " to terminate.");
    }

    @Override
    public void advance() {
        context.change(
                step,
                "Scaling " + action.workload() + " to " + action.replicas() + ".",
                () -> context.ports().kube().scale(action.workload(), action.replicas()));
    }
}
