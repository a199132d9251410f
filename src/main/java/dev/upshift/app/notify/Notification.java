package dev.upshift.app.notify;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.upshift.model.Finding;
import dev.upshift.model.LeftBehind;
import dev.upshift.model.Problem;
import dev.upshift.model.Reason;
import dev.upshift.model.fleet.FleetRun;
import dev.upshift.model.settings.NotificationEvent;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a channel is told: the {@code data} of a CloudEvent, and the source of a Slack message.
 *
 * @param problem why the run failed, with the findings and the fix
 * @param findings the evidence of bad health
 * @param clusters at the end of a fleet run, the clusters that have failed, have paused or could not be read
 * @param nextCommand resumes the run. It is absent if running the same plan again cannot help.
 * @param truncated true if lists or texts were shortened to fit the size limit of an event
 */
public record Notification(
        NotificationEvent event,
        Scope scope,
        String message,
        @Nullable Problem problem,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Finding> findings,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<ManualStep> manualSteps,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<FleetRun.Standing> clusters,
        @Nullable LeftBehind leftBehind,
        @Nullable String nextCommand,
        @Nullable Boolean truncated) {
    /** After these, the fix is another plan or another command line. */
    private static final Set<Reason> NOT_RESUMABLE = EnumSet.of(
            Reason.BAD_USAGE,
            Reason.BAD_FILE,
            Reason.NEWER_FORMAT,
            Reason.PLAN_EDITED,
            Reason.NO_CONSENT,
            Reason.WRONG_CLUSTER,
            Reason.UNEXPECTED_DIGEST,
            Reason.UNSAFE_PLAN,
            Reason.STALE_PLAN,
            Reason.UNFINISHED_PLAN);

    /** @param edit the lines to change or to run */
    public record ManualStep(String step, String title, String message, List<String> edit) {}

    static Notification of(NotificationEvent event, Scope scope, String message) {
        return of(event, scope, message, List.of(), List.of());
    }

    static Notification of(
            NotificationEvent event,
            Scope scope,
            String message,
            List<Finding> findings,
            List<ManualStep> manualSteps) {
        return new Notification(event, scope, message, null, findings, manualSteps, List.of(), null, null, null);
    }

    /** The last notification of a run that did not fail. */
    Notification leaving(@Nullable LeftBehind left, @Nullable String resume) {
        String next = event == NotificationEvent.PAUSED ? resume : null;
        return new Notification(event, scope, message, problem, findings, manualSteps, clusters, left, next, truncated);
    }

    static Notification failed(Scope scope, Problem problem, @Nullable String resume) {
        return new Notification(
                NotificationEvent.FAILED,
                scope,
                problem.message(),
                problem.leaving(null),
                List.of(),
                List.of(),
                List.of(),
                problem.leftBehind(),
                NOT_RESUMABLE.contains(problem.reason()) ? null : resume,
                null);
    }
}
