package dev.upshift.run.step.temporary;

import dev.upshift.plan.Step;
import dev.upshift.run.step.api.Handler;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import java.util.function.BooleanSupplier;

/**
 * Opens a bracket whose change later steps alter again, as a test node alters an emptied group. The world cannot show
 * that such a change was made, so the note does.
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
        // The gate was passed before the bracket was noted. From here on it would only find our own doing.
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
