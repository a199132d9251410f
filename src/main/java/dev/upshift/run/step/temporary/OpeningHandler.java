package dev.upshift.run.step.temporary;

import dev.upshift.run.step.api.Handler;
import dev.upshift.run.step.api.StepState;
import java.util.function.BooleanSupplier;

/** Makes a temporary change, after recording how to undo it. The change is skipped if no step needs it any more. */
record OpeningHandler(RestoreRecord record, Handler change, BooleanSupplier isNeeded) implements Handler {
    @Override
    public StepState observe() {
        if (!isNeeded.getAsBoolean()) {
            return StepState.DONE;
        }
        return record.isWritten() ? change.observe() : StepState.TO_DO;
    }

    @Override
    public void advance() {
        if (!record.update()) {
            change.advance();
        }
    }
}
