package dev.upshift.model.release;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An entry whose version differs between two releases. An added one has no {@code from}, and a removed one no {@code to}. */
public record Change(
        String name,
        @Nullable ReleaseVersion from,
        @Nullable ReleaseVersion to,
        Type type,
        Part part,
        Part.Section section) {
    public enum Type {
        ADDED,
        REMOVED,
        UPGRADED,
        DOWNGRADED,
        /** One of the two is not a version number, so they have no order. */
        CHANGED
    }

    /** The changes between two releases: components first, then apps, each sorted by name. */
    public static List<Change> between(Release from, Release to) {
        List<Release.Entry> gone = new ArrayList<>(from.entries());
        List<Release.Entry> come = new ArrayList<>(to.entries());
        List<Change> changes = new ArrayList<>();
        // A name may stand in two parts of one release, or move between parts from one release to the next.
        for (boolean samePart : List.of(true, false)) {
            for (Release.Entry next : List.copyOf(come)) {
                gone.stream()
                        .filter(old -> old.name().equals(next.name()) && (!samePart || old.part() == next.part()))
                        .findFirst()
                        .ifPresent(old -> {
                            gone.remove(old);
                            come.remove(next);
                            if (!old.version().isSameAs(next.version())) {
                                changes.add(
                                        of(next, old.version(), next.version(), typeOf(old.version(), next.version())));
                            }
                        });
            }
        }
        come.stream()
                .filter(next -> !from.unknown().contains(next.part()))
                .forEach(next -> changes.add(of(next, null, next.version(), Type.ADDED)));
        gone.stream()
                .filter(old -> !to.unknown().contains(old.part()))
                .forEach(old -> changes.add(of(old, old.version(), null, Type.REMOVED)));
        return changes.stream()
                .sorted(Comparator.comparing(Change::section)
                        .thenComparing(Change::name)
                        .thenComparing(Change::part))
                .toList();
    }

    private static Change of(
            Release.Entry entry, @Nullable ReleaseVersion from, @Nullable ReleaseVersion to, Type type) {
        return new Change(
                entry.name(), from, to, type, entry.part(), entry.part().section());
    }

    private static Type typeOf(ReleaseVersion from, ReleaseVersion to) {
        if (from.isBefore(to)) {
            return Type.UPGRADED;
        }
        return to.isBefore(from) ? Type.DOWNGRADED : Type.CHANGED;
    }

    /** Such as {@code cilium from 1.2.1 to 1.2.2}. */
    @Override
    public String toString() {
        return from != null && to != null
                ? name + " from " + from + " to " + to
                : name + " " + Objects.requireNonNullElse(from, to);
    }
}
