package dev.upshift.run.step.temporary;

import dev.upshift.plan.Step;
import dev.upshift.run.step.api.Handler;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import java.util.function.BooleanSupplier;

/**
 * Makes a temporary change that later steps alter again, as a test node alters an emptied node group. The cluster
 * cannot show that such a change was made, so the Lease records it.
 */
final class OnceHandler implements Handler {
    private final StepContext context;
    private final Step step;
    private final RestoreRecord record;
    private final Handler change;
    private final BooleanSupplier isNeeded;
    private boolean made;

    OnceHandler(StepContext context, Step step, RestoreRecord record, Handler change, BooleanSupplier isNeeded) {
        this.context = context;
        this.step = step;
        this.record = record;
        this.change = change;
        this.isNeeded = isNeeded;
    }

    @Override
    public StepState observe() {
        if (context.hasPassed(step)) {
            return StepState.DONE;
        }
        if (!isNeeded.getAsBoolean()) {
            return StepState.DONE;
        }
        if (!record.isWritten()) {
            return StepState.TO_DO;
        }
        // The gate was passed before the change was recorded. From here on, it would only find Upshift's own changes.
        StepState state = change.observe();
        made = state instanceof StepState.Done;
        return made || state instanceof StepState.ToDo ? StepState.DUE : state;
    }

    @Override
    public void advance() {
        if (made && record.isWritten()) {
            context.pass(step);
        } else if (!record.update()) {
            change.advance();
        }
    }
}
