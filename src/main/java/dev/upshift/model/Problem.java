package dev.upshift.model;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An error as the user sees it.
 *
 * @param message what is wrong and why it matters, in full sentences
 * @param fix what to do next
 * @param findings the findings behind a refusal, if any
 */
public record Problem(
        Reason reason,
        String message,
        String fix,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Finding> findings,
        @Nullable LeftBehind leftBehind,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Way> ways) {

    /** A way out of the problem, as lines to paste into a shell or the settings. */
    public record Way(String label, List<String> lines) {}

    public Problem offering(List<Way> others) {
        return new Problem(reason, message, fix, findings, leftBehind, others);
    }

    public Problem(Reason reason, String message, String fix, List<Finding> findings) {
        this(reason, message, fix, findings, null, List.of());
    }

    public Problem leaving(@Nullable LeftBehind changes) {
        return new Problem(reason, message, fix, findings, changes, ways);
    }

    public Problem(Reason reason, String message, String fix) {
        this(reason, message, fix, List.of());
    }
}
