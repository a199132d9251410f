package dev.upshift.run.step;

import dev.upshift.plan.Step;
import dev.upshift.run.lock.OpenBracket;
import java.util.function.BooleanSupplier;

/**
 * Opens a bracket whose change later steps alter again, as a test node alters an emptied group. The world cannot show
 * that such a change was made, so the note does.
 */
final class OnceHandler implements Handler {
    private final Workbench bench;
    private final Step step;
    private final OpenBracket bracket;
    private final Handler change;
    private final BooleanSupplier isNeeded;
    private boolean made;

    OnceHandler(Workbench bench, Step step, OpenBracket bracket, Handler change, BooleanSupplier isNeeded) {
        this.bench = bench;
        this.step = step;
        this.bracket = bracket;
        this.change = change;
        this.isNeeded = isNeeded;
    }

    @Override
    public StepState observe() {
        if (bench.hasPassed(step)) {
            return StepState.DONE;
        }
        if (!isNoted()) {
            return isNeeded.getAsBoolean() ? StepState.TO_DO : StepState.DONE;
        }
        // The gate was passed before the bracket was noted. From here on it would only find our own doing.
        StepState state = change.observe();
        made = state instanceof StepState.Done;
        return made || state instanceof StepState.ToDo ? StepState.DUE : state;
    }

    @Override
    public void advance() {
        if (!isNoted()) {
            bench.ledger().amend(note -> note.open(bracket));
        } else if (made) {
            bench.pass(step);
        } else {
            change.advance();
        }
    }

    private boolean isNoted() {
        return bench.ledger().note().brackets().contains(bracket);
    }
}
