package dev.upshift.run.step;

import dev.upshift.plan.Step;
import dev.upshift.run.lock.OpenBracket;
import java.util.Optional;

/** Closes a bracket, but only one that the note shows as open: what we did not change, we do not undo. */
final class ClosingHandler implements Handler {
    private final Workbench bench;
    private final Step step;
    private final Handler change;
    private boolean restored;

    ClosingHandler(Workbench bench, Step step, Handler change) {
        this.bench = bench;
        this.step = step;
        this.change = change;
    }

    @Override
    public StepState observe() {
        if (noted().isEmpty()) {
            return StepState.DONE;
        }
        StepState state = change.observe();
        restored = state instanceof StepState.Done;
        return restored || state instanceof StepState.ToDo ? StepState.DUE : state;
    }

    @Override
    public void advance() {
        if (restored) {
            OpenBracket bracket = noted().orElseThrow();
            bench.ledger().amend(note -> note.close(bracket));
        } else {
            change.advance();
        }
    }

    private Optional<OpenBracket> noted() {
        return bench.ledger().note().brackets().stream()
                .filter(bracket -> bracket.closeIn(bench.saved().id()).equals(step.id()))
                .findFirst();
    }
}
