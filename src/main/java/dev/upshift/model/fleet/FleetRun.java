package dev.upshift.model.fleet;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.upshift.model.ExitCode;
import dev.upshift.model.Problem;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a run over a campaign ended.
 *
 * @param soakEnds when the next wave may start, if that is what it waits for
 */
public record FleetRun(
        String message, List<Standing> clusters, @Nullable Instant soakEnds) {
    public enum State {
        DONE,
        NOT_STARTED,
        PAUSED,
        FAILED
    }

    /** @param edits what a handoff asks for */
    public record Standing(
            String name,
            String wave,
            State state,
            String message,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> edits,
            @Nullable Problem problem) {}

    /** A failure outweighs a pause, and whatever will not pass by itself outweighs what will. */
    public ExitCode exitCode() {
        return clusters.stream()
                .flatMap(standing -> Stream.ofNullable(standing.problem()))
                .map(problem -> problem.reason().exitCode())
                .min(Comparator.naturalOrder())
                .orElse(
                        clusters.stream().allMatch(standing -> standing.state() == State.DONE)
                                ? ExitCode.OK
                                : ExitCode.PAUSED);
    }
}
