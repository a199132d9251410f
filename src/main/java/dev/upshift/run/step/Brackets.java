package dev.upshift.run.step;

import dev.upshift.plan.Action;
import dev.upshift.plan.Bracket;
import dev.upshift.plan.ControllerChange;
import dev.upshift.plan.Move;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;
import dev.upshift.plan.StepId;
import dev.upshift.run.lock.Note;
import dev.upshift.run.lock.OpenBracket;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** Wraps the change that a step makes in what its end of a bracket needs. */
record Brackets(Workbench bench, Function<Step, Handler> handlers) {
    Handler end(Step step, Handler change) {
        Plan plan = bench.saved().plan();
        Bracket bracket = plan.openedBy(step).orElse(null);
        if (bracket == null) {
            return new ClosingHandler(bench, step, change);
        }
        RestoreRecord noted = new RestoreRecord(bench, recordOf(bracket));
        if (step.action() instanceof Action.SetUpdateConfig || step.action() instanceof Action.ReserveCapacity) {
            return new OpeningHandler(noted, change, () -> isUnfinished(bracket));
        }
        if (step.action() instanceof Move || step.action() instanceof ControllerChange) {
            BooleanSupplier isNeeded = () -> bracket.body().isEmpty() || !isDone(bracket);
            // A move that is taken back closes its own bracket, which must then be able to open again.
            return step.action() instanceof Move.SetPace
                    ? new OpeningHandler(noted, change, isNeeded)
                    : new OnceHandler(bench, step, noted, change, isNeeded);
        }
        boolean forTestNode = step.action() instanceof Action.SetInstanceType
                || (step.action() instanceof Action.ScaleNodegroup scale && !scale.empties());
        return new OnceHandler(
                bench,
                step,
                noted,
                change,
                () -> forTestNode
                        ? isInOutage() && (bracket.body().isEmpty() || isUnfinished(bracket))
                        : isUnfinished(bracket));
    }

    /** The record of one of the plan's brackets, with the values of planning day. */
    OpenBracket recordOf(Bracket bracket) {
        return new OpenBracket(
                bench.saved().id(),
                bracket.close(),
                stepOf(bracket.close()).action(),
                stepOf(bracket.open()).action());
    }

    /** Whether the step takes a test node away. Its sizes do not tell it from the end of an empty group's outage. */
    boolean endsTestNode(Step step) {
        Note note = bench.ledger().note();
        return note.closedBy(step.id(), bench.saved().id())
                .filter(note::isNested)
                .isPresent();
    }

    private boolean isUnfinished(Bracket bracket) {
        return bracket.body().stream()
                .map(id -> handlers.apply(stepOf(id)).observe())
                .anyMatch(state -> state instanceof StepState.ToDo
                        || state instanceof StepState.Waiting
                        || state instanceof StepState.NeedsOperator);
    }

    /** Upshift does the work of these bodies itself, so one that waits still needs its bracket. */
    private boolean isDone(Bracket bracket) {
        return bracket.body().stream().allMatch(id -> handlers.apply(stepOf(id)).observe() instanceof StepState.Done);
    }

    /** At any other time, a test node would shrink a group that serves. */
    private boolean isInOutage() {
        return bench.ledger().note().hasEmptiedGroups();
    }

    private Step stepOf(StepId id) {
        return bench.saved().plan().step(id).orElseThrow();
    }
}
