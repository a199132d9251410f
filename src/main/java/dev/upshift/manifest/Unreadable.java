package dev.upshift.manifest;

import static java.util.Objects.requireNonNull;

import dev.upshift.model.Source;
import dev.upshift.model.UnreadableSource;
import org.jspecify.annotations.Nullable;

/** One file, document or release cannot be read. Its message never quotes the content, which may be secret. */
final class Unreadable extends RuntimeException {
    private final @Nullable Integer line;

    Unreadable(String reason, @Nullable Integer line) {
        super(reason, null, false, false);
        this.line = line;
    }

    /** At its own line, if it has one. */
    UnreadableSource in(Source source) {
        return new UnreadableSource(line == null ? source : source.at(line), reason(), null);
    }

    String reason() {
        return requireNonNull(getMessage());
    }
}
