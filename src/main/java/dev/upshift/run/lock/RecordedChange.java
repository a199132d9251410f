package dev.upshift.run.lock;

import dev.upshift.plan.Action;
import dev.upshift.plan.StepId;
import dev.upshift.plan.TemporaryAction;
import org.jspecify.annotations.Nullable;

/**
 * A temporary change that may have been made. It is noted before the change, and dropped after it is undone.
 *
 * @param plan the id of the plan that opened it
 * @param close that plan's step which undoes it
 * @param restore undoes it, with the value that was found on the cluster
 * @param made the change itself; release 0.1.0 did not record it
 */
public record RecordedChange(
        String plan, StepId close, Action restore, @Nullable Action made) {
    public RecordedChange(String plan, StepId close, Action restore) {
        this(plan, close, restore, null);
    }

    /** The id of the step that closes it in a run of the given plan. */
    public StepId closeIn(String runningPlan) {
        return runningPlan.equals(plan) ? close : new StepId("inherited/" + plan + "/" + close);
    }

    /** Whether both are records of one change of one plan, whatever values they hold. */
    public boolean isSameAs(RecordedChange other) {
        return plan.equals(other.plan) && close.equals(other.close);
    }

    /** Whether both change the same setting of the same object. */
    public boolean overlaps(RecordedChange other) {
        return restore.getClass().equals(other.restore.getClass()) && subject().equals(other.subject());
    }

    /** The cluster had the temporary value already, as its user's own. */
    public boolean changesNothing() {
        return restore.equals(made);
    }

    /** Whether something does not run until it is undone. */
    public boolean takesSomethingDown() {
        return !changesNothing() && TemporaryChanges.endsAnOutage(restore);
    }

    public RecordedChange restoring(Action found) {
        return new RecordedChange(plan, close, found, made);
    }

    private String subject() {
        if (restore instanceof Action.SetUpdateConfig config) {
            return config.nodegroup();
        }
        return restore instanceof TemporaryAction temporary ? temporary.subject() : restore.toString();
    }
}
