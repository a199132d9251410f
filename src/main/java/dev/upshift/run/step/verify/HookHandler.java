package dev.upshift.run.step.verify;

import dev.upshift.model.settings.Hook;
import dev.upshift.plan.Action;
import dev.upshift.plan.Step;
import dev.upshift.port.Probes;
import dev.upshift.run.step.api.Handler;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import org.jspecify.annotations.Nullable;

/** Runs a hook at least once. A hook that ran, but was not yet recorded as passed, runs again after a crash. */
public final class HookHandler implements Handler {
    private final StepContext context;
    private final Step step;
    private final Hook hook;
    private Probes.@Nullable RunningHook running;

    public HookHandler(StepContext context, Step step, Action.RunHook action) {
        this.context = context;
        this.step = step;
        hook = action.hook();
    }

    @Override
    public StepState observe() {
        if (context.hasPassed(step)) {
            return StepState.DONE;
        }
        if (running == null) {
            return StepState.TO_DO;
        }
        return running.poll()
                .map(this::stateAfter)
                .orElse(new StepState.Running("Hook " + hook.name() + " is running."));
    }

    private StepState stateAfter(Probes.HookResult result) {
        return result.passed()
                ? StepState.DUE
                : new StepState.Failed(
                        "Hook " + hook.name() + " " + result.detail(),
                        "Fix the problem that the hook reports, and apply the plan again.");
    }

    @Override
    public void advance() {
        if (running == null) {
            running = context.ledger()
                    .change(
                            step,
                            "Starting hook " + hook.name() + ".",
                            () -> context.inspection().probes().start(hook, context.hookEnvironment(step)));
        } else {
            context.pass(step);
        }
    }
}
