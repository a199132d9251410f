package dev.upshift.run.step.api;

import static java.util.stream.Collectors.joining;

import dev.upshift.model.Reason;
import dev.upshift.model.UnreadableSource;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.Words;
import java.util.List;
import java.util.stream.Stream;

/**
 * Thrown when a decision needs a source that could not be read. Unless access was denied, the next read may succeed.
 */
public final class UnreadableSourcesException extends UpshiftException {
    private final boolean denied;

    UnreadableSourcesException(List<UnreadableSource> unread) {
        super(
                Reason.UNREAD,
                "Upshift cannot tell whether it is safe to continue, because it could not read "
                        + Words.some(
                                unread.stream().map(UnreadableSource::source).toList()) + ". "
                        + unread.get(0).reason(),
                fix(unread));
        denied = unread.stream().anyMatch(entry -> entry.permission() != null);
    }

    public boolean isDenied() {
        return denied;
    }

    private static String fix(List<UnreadableSource> unread) {
        String permissions = unread.stream()
                .flatMap(entry -> Stream.ofNullable(entry.permission()))
                .distinct()
                .collect(joining(", "));
        return permissions.isEmpty()
                ? "Apply the plan again once it can be read."
                : "Grant " + permissions + ", and apply the plan again.";
    }
}
