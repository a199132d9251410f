package dev.upshift.run.step.verify;

import dev.upshift.model.settings.Hook;
import dev.upshift.plan.Action;
import dev.upshift.port.HealthPort;
import dev.upshift.run.step.api.ActionHandler;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import org.jspecify.annotations.Nullable;

/** Runs a hook at least once. A hook that ran, but was not yet recorded as passed, runs again after a crash. */
public final class HookHandler extends ActionHandler<Action.RunHook> {
    private final Hook hook = action.hook();
    private HealthPort.@Nullable RunningHook running;

    public HookHandler(StepContext context, Action.RunHook action) {
        super(context, action);
    }

    @Override
    public StepState observe() {
        if (context.hasPassed()) {
            return StepState.DONE;
        }
        if (running == null) {
            return context.toDo(
                    "Starting hook " + hook.name() + ".",
                    writers -> running = context.inspection().probes().start(hook, context.hookEnvironment()));
        }
        return running.poll()
                .map(this::stateAfter)
                .orElse(new StepState.Running("Hook " + hook.name() + " is running."));
    }

    private StepState stateAfter(HealthPort.HookResult result) {
        return result.passed()
                ? context.passing()
                : new StepState.Failed(
                        "Hook " + hook.name() + " " + result.detail(),
                        "Fix the problem that the hook reports, and apply the plan again.");
    }
}
