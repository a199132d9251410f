package dev.upshift.run.step.offline;

import dev.upshift.model.kube.Inventory;
import dev.upshift.model.settings.Timeout;
import dev.upshift.plan.Action;
import dev.upshift.plan.Step;
import dev.upshift.policy.scheduling.Selectors;
import dev.upshift.run.step.api.Handler;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import dev.upshift.run.step.api.WaitTimer;

/** Sets an admission webhook's failurePolicy to Ignore, or back to Fail once the webhook has a Ready pod. */
public final class FailurePolicyHandler implements Handler {
    private final StepContext context;
    private final Step step;
    private final Inventory.Webhook webhook;
    private final boolean closed;
    private final WaitTimer toAnswer;

    public FailurePolicyHandler(StepContext context, Step step, Action.SetFailurePolicy action) {
        this.context = context;
        this.step = step;
        webhook = action.webhook();
        closed = action.failsClosed();
        toAnswer = context.timer(Timeout.SETTLE);
    }

    @Override
    public StepState observe() {
        if (context.ports()
                        .kube()
                        .failsClosed(webhook.configuration(), webhook.name())
                        .orElse(closed)
                == closed) {
            return StepState.DONE;
        }
        if (!closed
                || context.live().podsIn(webhook.namespace()).stream()
                        .anyMatch(pod -> pod.ready() && Selectors.matches(webhook.pods(), pod.labels()))) {
            return StepState.TO_DO;
        }
        String state = "Webhook " + webhook.name() + " has no Ready pod";
        return toAnswer.hasRunOut()
                ? new StepState.Failed(
                        state + " after " + toAnswer + ", so its failurePolicy is still Ignore.",
                        "Make the webhook's pods Ready, then run the same command again.")
                : new StepState.Running(state + " yet.");
    }

    @Override
    public void advance() {
        context.change(
                step,
                "Setting webhook " + webhook.name() + " to fail " + (closed ? "closed." : "open."),
                () -> context.ports().kube().setFailsClosed(webhook.configuration(), webhook.name(), closed));
    }
}
