package dev.upshift.run.lock;

import dev.upshift.plan.Action;
import dev.upshift.plan.StepId;

/**
 * A temporary change that may have been made. It is noted before the change, and dropped after it is undone.
 *
 * @param plan the id of the plan that opened it
 * @param close that plan's step which undoes it, with {@code restore} as its action
 */
public record OpenBracket(String plan, StepId close, Action restore) {
    /** The id of the step that closes it in a run of the given plan. */
    public StepId closeIn(String runningPlan) {
        return runningPlan.equals(plan) ? close : new StepId("inherited/" + plan + "/" + close);
    }
}
