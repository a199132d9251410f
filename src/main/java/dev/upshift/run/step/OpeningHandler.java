package dev.upshift.run.step;

import dev.upshift.run.lock.OpenBracket;
import java.util.function.BooleanSupplier;

/** Opens a bracket: notes how to undo the change, then makes it, unless the body no longer needs it. */
final class OpeningHandler implements Handler {
    private final Workbench bench;
    private final OpenBracket bracket;
    private final Handler change;
    private final BooleanSupplier isNeeded;

    OpeningHandler(Workbench bench, OpenBracket bracket, Handler change, BooleanSupplier isNeeded) {
        this.bench = bench;
        this.bracket = bracket;
        this.change = change;
        this.isNeeded = isNeeded;
    }

    @Override
    public StepState observe() {
        if (!isNeeded.getAsBoolean()) {
            return StepState.DONE;
        }
        return isNoted() ? change.observe() : StepState.TO_DO;
    }

    @Override
    public void advance() {
        if (isNoted()) {
            change.advance();
        } else {
            bench.ledger().amend(note -> note.open(bracket));
        }
    }

    private boolean isNoted() {
        return bench.ledger().note().brackets().contains(bracket);
    }
}
