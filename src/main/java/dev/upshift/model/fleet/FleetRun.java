package dev.upshift.model.fleet;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.upshift.model.ExitCode;
import dev.upshift.model.LeftBehind;
import dev.upshift.model.Problem;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of a run of a campaign.
 *
 * @param soakEnds when the next wave may start, if that is what it waits for
 * @param problem what ended the run, if it is not that of one cluster
 * @param leftBehind of all clusters together, with the one command that restores them all
 */
public record FleetRun(
        String message,
        List<Standing> clusters,
        @Nullable Instant soakEnds,
        @Nullable Problem problem,
        @Nullable LeftBehind leftBehind) {
    public enum State {
        DONE,
        NOT_STARTED,
        PAUSED,
        FAILED,
        /** It could not be read, and this run did not need it. */
        UNKNOWN
    }

    /**
     * @param edits what its manual steps ask for
     * @param changesUnknown true if the cluster could not be read at the end, so that more may be left than is listed
     */
    public record Standing(
            String name,
            String wave,
            State state,
            String message,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> edits,
            @Nullable Problem problem,
            @Nullable LeftBehind leftBehind,
            @Nullable Boolean changesUnknown) {}

    /** A failure outweighs a pause, and a permanent failure outweighs a temporary one. */
    public ExitCode exitCode() {
        return Stream.concat(
                        Stream.ofNullable(problem),
                        clusters.stream().flatMap(standing -> Stream.ofNullable(standing.problem())))
                .map(cause -> cause.reason().exitCode())
                .min(Comparator.naturalOrder())
                .orElse(
                        clusters.stream().allMatch(standing -> standing.state() == State.DONE)
                                ? ExitCode.OK
                                : ExitCode.PAUSED);
    }
}
