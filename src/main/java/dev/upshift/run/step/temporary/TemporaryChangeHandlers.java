package dev.upshift.run.step.temporary;

import dev.upshift.plan.Action;
import dev.upshift.plan.ControllerChange;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;
import dev.upshift.plan.StepId;
import dev.upshift.plan.TemporaryChange;
import dev.upshift.run.lock.LeaseNote;
import dev.upshift.run.lock.RecordedChange;
import dev.upshift.run.step.api.Handler;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/**
 * Wraps a step's handler so that a temporary change is recorded before it is made, and undone only if it is recorded.
 */
public record TemporaryChangeHandlers(StepContext context, Function<Step, Handler> handlers) {
    public Handler end(Step step, Handler change) {
        Plan plan = context.saved().plan();
        TemporaryChange temporary = plan.openedBy(step).orElse(null);
        if (temporary == null) {
            return new ClosingHandler(context, step, change);
        }
        RestoreRecord noted = new RestoreRecord(context, recordOf(temporary));
        if (step.action() instanceof Action.SetUpdateConfig || step.action() instanceof Action.ReserveCapacity) {
            return new OpeningHandler(noted, change, () -> isUnfinished(temporary));
        }
        if (step.action() instanceof MigrationAction || step.action() instanceof ControllerChange) {
            BooleanSupplier isNeeded = () -> temporary.body().isEmpty() || !isDone(temporary);
            // A move that is reverted undoes its own temporary change, so it must be possible to make that change
            // again.
            return step.action() instanceof MigrationAction.SetPace
                    ? new OpeningHandler(noted, change, isNeeded)
                    : new OnceHandler(context, step, noted, change, isNeeded);
        }
        boolean forTestNode = step.action() instanceof Action.SetInstanceType
                || (step.action() instanceof Action.ScaleNodegroup scale && !scale.empties());
        return new OnceHandler(
                context,
                step,
                noted,
                change,
                () -> forTestNode
                        ? isInOutage() && (temporary.body().isEmpty() || isUnfinished(temporary))
                        : isUnfinished(temporary));
    }

    /** The record of one of the plan's temporary changes, with the values from planning time. */
    RecordedChange recordOf(TemporaryChange temporary) {
        return new RecordedChange(
                context.saved().id(),
                temporary.close(),
                stepOf(temporary.close()).action(),
                stepOf(temporary.open()).action());
    }

    /**
     * Whether the step removes a test node. By its sizes alone, it looks like the restore of a node group that was
     * empty.
     */
    public boolean endsTestNode(Step step) {
        LeaseNote note = context.ledger().note();
        return note.closedBy(step.id(), context.saved().id())
                .filter(note::isNested)
                .isPresent();
    }

    private boolean isUnfinished(TemporaryChange temporary) {
        return temporary.body().stream()
                .map(id -> handlers.apply(stepOf(id)).observe())
                .anyMatch(state -> state instanceof StepState.ToDo
                        || state instanceof StepState.Waiting
                        || state instanceof StepState.NeedsOperator);
    }

    /** Upshift carries out these steps itself, so a step that is waiting still needs the temporary change. */
    private boolean isDone(TemporaryChange temporary) {
        return temporary.body().stream()
                .allMatch(id -> handlers.apply(stepOf(id)).observe() instanceof StepState.Done);
    }

    /** At any other time, a test node would shrink a node group that is running workloads. */
    private boolean isInOutage() {
        return context.ledger().note().hasEmptiedGroups();
    }

    private Step stepOf(StepId id) {
        return context.saved().plan().step(id).orElseThrow();
    }
}
