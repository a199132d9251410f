package dev.upshift.run.lock;

import dev.upshift.plan.ChangedSetting;
import dev.upshift.plan.StepId;
import dev.upshift.plan.TemporaryAction;
import org.jspecify.annotations.Nullable;

/**
 * The record of a temporary change that may have been made. It is written before the change, and removed after the
 * change is undone.
 *
 * @param plan the id of the plan that made the change
 * @param close that plan's step which undoes it
 * @param restore undoes it, with the value that was found on the cluster
 * @param made the change itself; release 0.1.0 did not record it
 */
public record RecordedChange(
        String plan,
        StepId close,
        TemporaryAction restore,
        @Nullable TemporaryAction made) {
    public RecordedChange(String plan, StepId close, TemporaryAction restore) {
        this(plan, close, restore, null);
    }

    /** The id of the step that undoes the change in a run of the given plan. */
    public StepId closeIn(String runningPlan) {
        return runningPlan.equals(plan) ? close : new StepId("inherited/" + plan + "/" + close);
    }

    /** Whether both are records of one change of one plan, whatever values they hold. */
    public boolean isSameAs(RecordedChange other) {
        return plan.equals(other.plan) && close.equals(other.close);
    }

    /** Whether both change the same setting of the same object. */
    public boolean overlaps(RecordedChange other) {
        return setting().equals(other.setting());
    }

    /** Whether the user had already set the same value as the temporary one. */
    public boolean changesNothing() {
        return restore.equals(made);
    }

    /** Whether something does not run until it is undone. */
    public boolean takesSomethingDown() {
        return !changesNothing() && RestoreTraits.endsAnOutage(restore);
    }

    public RecordedChange restoring(TemporaryAction found) {
        return new RecordedChange(plan, close, found, made);
    }

    public ChangedSetting setting() {
        return restore.setting();
    }
}
