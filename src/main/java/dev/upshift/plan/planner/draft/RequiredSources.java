package dev.upshift.plan.planner.draft;

import dev.upshift.model.Reason;
import dev.upshift.model.Source;
import dev.upshift.model.UnreadableSource;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.Words;
import dev.upshift.model.snapshot.Snapshot;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Refuses to plan on a snapshot that lacks what safety depends on. */
public final class RequiredSources {
    private RequiredSources() {}

    public static void require(Snapshot snapshot) {
        require(snapshot, Set.of(Source.Type.ADDON_BUILDS));
    }

    /**
     * Moving pods requires knowing their controllers, their volumes' zones and the Fargate profiles that select them.
     */
    public static void requireForMoves(Snapshot snapshot) {
        require(snapshot, Set.of(Source.Type.WORKLOADS, Source.Type.CLAIMS, Source.Type.FARGATE_PROFILES));
    }

    private static void require(Snapshot snapshot, Set<Source.Type> needed) {
        requireNone(snapshot.unread().stream()
                .filter(unread -> unread.source().type().isEssential()
                        || needed.contains(unread.source().type()))
                .toList());
    }

    public static void requireNone(List<UnreadableSource> missing) {
        if (!missing.isEmpty()) {
            throw lacking(missing);
        }
    }

    public static UpshiftException lacking(List<UnreadableSource> missing) {
        String reasons = missing.stream()
                .map(unread -> "\n  " + unread.source() + ": " + unread.reason())
                .collect(Collectors.joining());
        List<String> permissions = missing.stream()
                .flatMap(unread -> Stream.ofNullable(unread.permission()))
                .distinct()
                .toList();
        return new UpshiftException(
                Reason.UNREAD,
                "Upshift cannot create a safe plan, because the following could not be read:" + reasons,
                (permissions.isEmpty() ? "Fix the cause" : "Grant " + Words.list(permissions))
                        + ", then plan again from a fresh read of the cluster.");
    }
}
