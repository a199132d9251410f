package dev.upshift.run;

import dev.upshift.plan.StepId;
import dev.upshift.run.lock.PlanProgress;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The options of a run: where it stops, and how often it polls.
 *
 * @param until run only this step and those that it needs
 * @param deadline start no step that is not expected to end by then
 * @param holder names this run in the lock
 * @param ignoresWindows neither maintenance windows nor freezes hold a step back
 */
public record RunOptions(
        Extent extent,
        @Nullable StepId until,
        @Nullable Instant deadline,
        @Nullable Supersede supersede,
        Duration pollInterval,
        Duration lockDuration,
        String holder,
        boolean ignoresWindows) {

    public static final Duration DEFAULT_POLL_INTERVAL = Duration.ofSeconds(10);
    public static final Duration DEFAULT_LOCK_DURATION = Duration.ofSeconds(60);

    public enum Extent {
        ONE_STAGE,
        ALL_STAGES,
        /** Only undo the cluster's temporary changes, and abandon its unfinished plan. */
        ABANDON
    }

    /**
     * The explicit flag to replace the unfinished plan whose digest has this prefix. An empty prefix matches any plan.
     */
    public record Supersede(String digestPrefix) {
        public boolean matches(PlanProgress plan) {
            return plan.digest().startsWith(digestPrefix);
        }
    }

    public boolean abandons() {
        return extent == Extent.ABANDON;
    }

    public RunOptions with(Extent other) {
        return new RunOptions(other, until, deadline, supersede, pollInterval, lockDuration, holder, ignoresWindows);
    }

    public RunOptions with(Supersede other) {
        return new RunOptions(extent, until, deadline, other, pollInterval, lockDuration, holder, ignoresWindows);
    }

    public RunOptions ignoringWindows() {
        return new RunOptions(extent, until, deadline, supersede, pollInterval, lockDuration, holder, true);
    }

    public static RunOptions of(Extent extent, String holder) {
        return new RunOptions(
                extent,
                null,
                null,
                null,
                DEFAULT_POLL_INTERVAL,
                DEFAULT_LOCK_DURATION,
                holder,
                /* ignoresWindows= */ false);
    }
}
