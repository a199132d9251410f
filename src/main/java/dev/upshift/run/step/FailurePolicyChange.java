package dev.upshift.run.step;

import dev.upshift.model.kube.Inventory;
import dev.upshift.model.settings.Timeout;
import dev.upshift.plan.Action;
import dev.upshift.plan.Step;
import dev.upshift.policy.Selectors;

/** Lets requests pass a webhook that does not answer, or stops them again. */
final class FailurePolicyChange implements Handler {
    private final Workbench bench;
    private final Step step;
    private final Inventory.Webhook webhook;
    private final boolean closed;
    private final Patience toAnswer;

    FailurePolicyChange(Workbench bench, Step step, Action.SetFailurePolicy action) {
        this.bench = bench;
        this.step = step;
        webhook = action.webhook();
        closed = action.failsClosed();
        toAnswer = bench.patience(Timeout.SETTLE);
    }

    @Override
    public StepState observe() {
        if (bench.ports()
                        .kube()
                        .failsClosed(webhook.configuration(), webhook.name())
                        .orElse(closed)
                == closed) {
            return StepState.DONE;
        }
        if (!closed
                || bench.world().podsIn(webhook.namespace()).stream()
                        .anyMatch(pod -> pod.ready() && Selectors.matches(webhook.pods(), pod.labels()))) {
            return StepState.TO_DO;
        }
        String state = "Webhook " + webhook.name() + " has no Ready pod";
        return toAnswer.hasRunOut()
                ? new StepState.Failed(
                        state + " after " + toAnswer + ", so it still fails open.",
                        "Get its pods Ready, then run the same command again.")
                : new StepState.Running(state + " yet.");
    }

    @Override
    public void advance() {
        bench.change(
                step,
                "Having webhook " + webhook.name() + " fail " + (closed ? "closed." : "open."),
                () -> bench.ports().kube().setFailsClosed(webhook.configuration(), webhook.name(), closed));
    }
}
