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
        @Nullable LeftBehind leftBehind) {

    public Problem(Reason reason, String message, String fix, List<Finding> findings) {
        this(reason, message, fix, findings, null);
    }

    public Problem leaving(@Nullable LeftBehind changes) {
        return new Problem(reason, message, fix, findings, changes);
    }

    public Problem(Reason reason, String message, String fix) {
        this(reason, message, fix, List.of());
    }
}
