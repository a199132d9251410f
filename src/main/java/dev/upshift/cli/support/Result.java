package dev.upshift.cli.support;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.upshift.model.UnreadableSource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of a command that has no document type of its own.
 *
 * @param path the file or folder that it made
 */
public record Result(
        String message,
        @Nullable String path,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<UnreadableSource> unread) {
    public Result(String message) {
        this(message, null, List.of());
    }
}
