package dev.upshift.run.step.canary;

import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.Step;
import dev.upshift.plan.TemporaryAction;
import dev.upshift.plan.trial.CanaryTrial;
import dev.upshift.run.step.api.Handler;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import java.util.function.Function;

/** Relates a step of a canary's trial to the others. By itself, such a step cannot tell "not yet" from "no longer". */
public record TrialStepHandler(StepContext context, CanaryTrial trial, Handler step, Function<Step, Handler> handlers)
        implements Handler {
    /** Any other step keeps its handler. */
    public static Handler wrap(StepContext context, Handler handler, Function<Step, Handler> handlers) {
        Step own = context.step();
        boolean undoes = own.action() instanceof TemporaryAction && !context.opensTemporaryChange();
        return CanaryTrial.around(own.id(), context.plan())
                .filter(trial ->
                        !undoes && (trial.testsWith(own) || own.action() instanceof MigrationAction.DrainNodes))
                .<Handler>map(trial -> new TrialStepHandler(context, trial, handler, handlers))
                .orElse(handler);
    }

    @Override
    public StepState observe() {
        if (hasPassed(trial.promotion()) || hasUpdateBegun()) {
            if (isUnrecordedPromotion()) {
                return context.passing();
            }
            return trial.testsWith(context.step()) ? StepState.DONE : step.observe();
        }
        if (!(context.step().action() instanceof MigrationAction.DrainNodes)) {
            return step.observe();
        }
        if (!hasPassed(trial.first())) {
            return new StepState.Waiting("The nodes for the canary have not been chosen yet.");
        }
        // A drain cordons its nodes whenever they are not, which would reverse the later step that uncordons them.
        return context.hasPassed() ? StepState.DONE : step.observe();
    }

    /** Without the record, a later failure would be taken for one that can still be undone. */
    private boolean isUnrecordedPromotion() {
        return context.step().id().equals(trial.promotion().id())
                && !context.hasPassed()
                && context.run().closedBy(trial.last().id()).isPresent();
    }

    private boolean hasPassed(Step other) {
        return context.run().of(other).hasPassed();
    }

    /** Someone else may have updated the node group, or the Lease may have been deleted. */
    private boolean hasUpdateBegun() {
        StepState update = handlers.apply(trial.update()).observe();
        return update instanceof StepState.Done
                || update instanceof StepState.Running
                || update instanceof StepState.Due;
    }
}
