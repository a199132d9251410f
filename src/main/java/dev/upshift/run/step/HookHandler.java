package dev.upshift.run.step;

import dev.upshift.model.settings.Hook;
import dev.upshift.plan.Action;
import dev.upshift.plan.Step;
import dev.upshift.port.Probes;
import org.jspecify.annotations.Nullable;

/** A hook that ran but was not yet noted as passed runs again: at least once, not exactly once. */
final class HookHandler implements Handler {
    private final Workbench bench;
    private final Step step;
    private final Hook hook;
    private Probes.@Nullable RunningHook running;

    HookHandler(Workbench bench, Step step, Action.RunHook action) {
        this.bench = bench;
        this.step = step;
        hook = action.hook();
    }

    @Override
    public StepState observe() {
        if (bench.hasPassed(step)) {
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
                        "Mend what it reports, and apply the plan again.");
    }

    @Override
    public void advance() {
        if (running == null) {
            running = bench.ledger()
                    .change(
                            step,
                            "Starting hook " + hook.name() + ".",
                            () -> bench.inspection().probes().start(hook, bench.hookEnvironment(step)));
        } else {
            bench.pass(step);
        }
    }
}
