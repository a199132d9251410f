package dev.upshift.run.step.temporary;

import dev.upshift.run.step.api.Handler;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import java.util.function.BooleanSupplier;

/** Makes a temporary change, after recording how to undo it. The change is skipped if no step needs it any more. */
record OpeningHandler(RestoreRecord record, Handler change, BooleanSupplier isNeeded, Made made) implements Handler {
    enum Made {
        WHENEVER_MISSING,
        /**
         * Later steps alter the change, as a test node alters an emptied node group. The cluster cannot show that such a
         * change was made, so the Lease records it.
         */
        ONCE
    }

    @Override
    public StepState observe() {
        StepContext context = record.context();
        boolean once = made == Made.ONCE;
        if ((once && context.hasPassed()) || !isNeeded.getAsBoolean()) {
            return StepState.DONE;
        }
        if (!record.isWritten()) {
            return new StepState.ToDo(record::update);
        }
        StepState state = change.observe();
        if (!(state instanceof StepState.Changing next)) {
            return once && state instanceof StepState.Done ? context.passing() : state;
        }
        Runnable recordFirst = () -> {
            if (!record.update()) {
                next.change().run();
            }
        };
        // The gate was passed before a one-time change was recorded. From then on, it would only find Upshift's own
        // changes.
        return !once && next instanceof StepState.ToDo toDo ? toDo.with(recordFirst) : new StepState.Due(recordFirst);
    }
}
