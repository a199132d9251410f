package dev.upshift.run.step.offline;

import dev.upshift.model.kube.Workload;
import dev.upshift.model.settings.Timeout;
import dev.upshift.plan.Action;
import dev.upshift.run.step.api.ActionHandler;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import dev.upshift.run.step.api.WaitTimer;

/** Scales a workload to zero, or restores its replica count. */
public final class ReplicasHandler extends ActionHandler<Action.ScaleWorkload> {
    private final WaitTimer toEnd = context.timer(Timeout.ROLLOUT);

    public ReplicasHandler(StepContext context, Action.ScaleWorkload action) {
        super(context, action);
    }

    @Override
    public StepState observe() {
        Workload workload = context.kube().workload(action.workload()).orElse(null);
        if (workload == null) {
            return StepState.DONE;
        }
        int desired = workload.replicas().desired();
        StepState scale = context.toDo(
                "Scaling " + action.workload() + " to " + action.replicas() + ".",
                writers -> writers.kube().scale(action.workload(), action.replicas()));
        if (action.replicas() > 0) {
            // Any replica count other than zero was set by someone else later, and stays.
            return desired == 0 ? scale : StepState.DONE;
        }
        if (desired > 0) {
            return scale;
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
}
