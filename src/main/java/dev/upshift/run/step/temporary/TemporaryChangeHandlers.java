package dev.upshift.run.step.temporary;

import dev.upshift.plan.Action;
import dev.upshift.plan.Step;
import dev.upshift.plan.StepId;
import dev.upshift.plan.TemporaryAction;
import dev.upshift.plan.TemporaryChange;
import dev.upshift.run.lock.RecordedChange;
import dev.upshift.run.step.api.Handler;
import dev.upshift.run.step.api.RunContext;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import dev.upshift.run.step.temporary.OpeningHandler.Made;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/**
 * Wraps a step's handler so that a temporary change is recorded before it is made, and undone only if it is recorded.
 */
public record TemporaryChangeHandlers(RunContext run, Function<Step, Handler> handlers) {
    public Handler wrap(StepContext context, Handler change) {
        TemporaryChange temporary = context.plan().openedBy(context.step()).orElse(null);
        if (temporary == null) {
            return new ClosingHandler(context, change);
        }
        RecordedChange planned = recordOf(temporary);
        RestoreRecord record = new RestoreRecord(context, planned);
        BooleanSupplier unfinished = () -> isUnfinished(temporary);
        BooleanSupplier notDone = () -> temporary.body().isEmpty() || !isDone(temporary);
        BooleanSupplier testing = () -> isInOutage() && (temporary.body().isEmpty() || isUnfinished(temporary));
        Function<BooleanSupplier, Handler> once = isNeeded -> new OpeningHandler(record, change, isNeeded, Made.ONCE);
        return switch (planned.setting().kind()) {
            case UPDATE_CONFIG, RESERVATION -> new OpeningHandler(record, change, unfinished, Made.WHENEVER_MISSING);
            // A move that is reverted undoes its own temporary change, so it must be possible to make that change
            // again.
            case ROLLOUT_STRATEGY -> new OpeningHandler(record, change, notDone, Made.WHENEVER_MISSING);
            case CANARY, CORDONS, NODEGROUP_LIMITS, SCALING_GROUP_SIZES -> once.apply(notDone);
            case NODEPOOL_BUDGETS, NODEPOOL_LIMIT, NODEPOOL_CORDONS, NODECLASS_AMIS, TEST_NODEPOOL ->
                once.apply(notDone);
            case CANARY_NODES, CANARY_TAINTS, TEMPORARY_NODEGROUP, MOVE_TRIAL -> once.apply(notDone);
            case REPLICAS, FAILURE_POLICY -> once.apply(unfinished);
            case INSTANCE_TYPE -> once.apply(testing);
            case NODEGROUP_SIZES ->
                once.apply(((Action.ScaleNodegroup) context.step().action()).empties() ? unfinished : testing);
        };
    }

    /** The record of one of the plan's temporary changes, with the values from planning time. */
    RecordedChange recordOf(TemporaryChange temporary) {
        return new RecordedChange(
                run.saved().id(), temporary.close(), actionOf(temporary.close()), actionOf(temporary.open()));
    }

    /**
     * Whether the step removes a test node. By its sizes alone, it looks like the restore of a node group that was
     * empty.
     */
    public boolean endsTestNode(Step step) {
        return run.closedBy(step.id()).filter(run.ledger().note()::isNested).isPresent();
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
        return run.ledger().note().hasEmptiedGroups();
    }

    /** The validator makes sure that both ends of a temporary change are such actions. */
    TemporaryAction actionOf(StepId end) {
        return (TemporaryAction) stepOf(end).action();
    }

    Step stepOf(StepId id) {
        return run.saved().plan().step(id).orElseThrow();
    }
}
