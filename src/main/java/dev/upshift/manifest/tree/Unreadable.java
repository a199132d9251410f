package dev.upshift.manifest.tree;

import static java.util.Objects.requireNonNull;

import dev.upshift.model.Source;
import dev.upshift.model.UnreadableSource;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One file, document or release cannot be read. Its message never quotes the content, which may be secret. */
public final class Unreadable extends RuntimeException {
    public static final String NOT_TEXT =
            "It is not UTF-8 text, or UTF-16 or UTF-32 with a byte order mark. Save it as UTF-8.";

    private final @Nullable Integer line;

    public Unreadable(String reason) {
        this(reason, null);
    }

    public Unreadable(String reason, @Nullable Integer line) {
        super(reason, null, false, false);
        this.line = line;
    }

    /** At its own line, if it has one. */
    public UnreadableSource in(Source source) {
        return UnreadableSource.of(line == null ? source : source.at(line), reason());
    }

    public String reason() {
        return requireNonNull(getMessage());
    }

    public Optional<Integer> line() {
        return Optional.ofNullable(line);
    }
}
