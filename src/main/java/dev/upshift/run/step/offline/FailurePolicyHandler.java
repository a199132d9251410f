package dev.upshift.run.step.offline;

import dev.upshift.model.kube.Inventory;
import dev.upshift.model.settings.Timeout;
import dev.upshift.plan.Action;
import dev.upshift.policy.scheduling.Selectors;
import dev.upshift.run.step.api.ActionHandler;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import dev.upshift.run.step.api.WaitTimer;

/** Sets an admission webhook's failurePolicy to Ignore, or back to Fail once the webhook has a Ready pod. */
public final class FailurePolicyHandler extends ActionHandler<Action.SetFailurePolicy> {
    private final Inventory.Webhook webhook = action.webhook();
    private final boolean closed = action.failsClosed();
    private final WaitTimer toAnswer = context.timer(Timeout.SETTLE);

    public FailurePolicyHandler(StepContext context, Action.SetFailurePolicy action) {
        super(context, action);
    }

    @Override
    public StepState observe() {
        if (context.kube().failsClosed(webhook.configuration(), webhook.name()).orElse(closed) == closed) {
            return StepState.DONE;
        }
        if (!closed
                || context.live().podsIn(webhook.namespace()).stream()
                        .anyMatch(pod -> pod.ready() && Selectors.matches(webhook.pods(), pod.labels()))) {
            return context.toDo(
                    "Setting webhook " + webhook.name() + " to fail " + (closed ? "closed." : "open."),
                    writers -> writers.kube().setFailsClosed(webhook.configuration(), webhook.name(), closed));
        }
        String state = "Webhook " + webhook.name() + " has no Ready pod";
        return toAnswer.hasRunOut()
                ? new StepState.Failed(
                        state + " after " + toAnswer + ", so its failurePolicy is still Ignore.",
                        "Make the webhook's pods Ready, then run the same command again.")
                : new StepState.Running(state + " yet.");
    }
}
