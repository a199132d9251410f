package dev.upshift.run.journal;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.upshift.model.Finding;
import dev.upshift.model.LeftBehind;
import dev.upshift.plan.Action;
import dev.upshift.plan.StageId;
import dev.upshift.plan.StepId;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An event of a run: a line of the journal, and of {@code apply -o json}.
 *
 * @param plan the plan's id
 * @param action only when a step starts or a manual step is due
 * @param update the id of the EKS update that the step follows
 * @param leftBehind only in the last event of a run, if something is still down or changed
 */
public record RunEvent(
        Instant at,
        Type type,
        String plan,
        @Nullable StageId stage,
        @Nullable StepId step,
        String message,
        @Nullable Action action,
        @Nullable String update,
        @Nullable Duration elapsed,
        @Nullable Duration estimate,
        @Nullable Replaced nodes,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Finding> findings,
        @Nullable LeftBehind leftBehind) {

    static final String CONTINUING = "Continuing despite these findings.";

    public enum Type {
        RUN_STARTED,
        STAGE_STARTED,
        STEP_STARTED,
        /** Written before the request is sent. */
        CHANGE,
        PROGRESS,
        WAITING,
        WARNING,
        /** A workload is damaged, or a health check has failed. */
        UNHEALTHY,
        RECOVERED,
        HANDOFF,
        STEP_DONE,
        STAGE_DONE,
        PAUSED,
        FINISHED,
        FAILED
    }

    public record Replaced(int replaced, int total) {}

    /** About the run as a whole. */
    public static RunEvent warning(Instant at, String plan, List<Finding> findings) {
        return ofRun(at, Type.WARNING, plan, /* stage= */ null, CONTINUING, findings, /* left= */ null);
    }

    /** An event that belongs to no step. */
    static RunEvent ofRun(
            Instant at,
            Type type,
            String plan,
            @Nullable StageId stage,
            String message,
            List<Finding> findings,
            @Nullable LeftBehind left) {
        return new RunEvent(at, type, plan, stage, null, message, null, null, null, null, null, findings, left);
    }
}
