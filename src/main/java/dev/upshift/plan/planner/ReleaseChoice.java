package dev.upshift.plan.planner;

import static java.util.Objects.requireNonNullElse;

import dev.upshift.catalog.Components;
import dev.upshift.catalog.ControllerReleases;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Version;
import dev.upshift.model.settings.Settings;
import dev.upshift.policy.Installed;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Picks among a component's releases. */
record ReleaseChoice(Installed installed, Draft draft) {
    Optional<ControllerReleases.Controller> controller() {
        return draft.catalog().controllers().named(installed.id());
    }

    Settings.ChartSource source() {
        return draft.survey().settings().charts().getOrDefault(installed.id(), Settings.ChartSource.DEFAULTS);
    }

    boolean supports(Version release, KubeVersion cluster) {
        return installed
                .component()
                .rangeOf(release)
                .filter(range -> range.holds(cluster))
                .isPresent();
    }

    boolean isTooOld(Version release, KubeVersion cluster) {
        return installed
                .component()
                .rangeOf(release)
                .map(Components.Range::max)
                .filter(cluster::isAfter)
                .isPresent();
    }

    /**
     * Of the releases for every version from {@code first} to {@code needed}, one that lasts furthest towards the plan's
     * end, which makes the fewest moves. What the settings name comes before what the catalog knows.
     */
    Optional<Version> lasting(Version from, KubeVersion first, KubeVersion needed) {
        Predicate<Version> fits =
                release -> pinned().filter(pin -> pin.precedes(release)).isEmpty()
                        && from.precedes(release)
                        && supports(release, first)
                        && supports(release, needed);
        Comparator<Version> best = Comparator.comparing(this::lastsUntil)
                .thenComparing(this::isLongTerm)
                .thenComparing(this::amongEquals);
        return pinned().filter(fits)
                .or(() -> named().filter(fits).max(best))
                .or(() -> known().filter(fits).max(best));
    }

    /** Where a release has the plan end. No move goes beyond it. */
    Optional<Version> pinned() {
        return draft.survey().pins().componentOf(installed.id());
    }

    Optional<Version> newestFor(KubeVersion cluster) {
        return Stream.concat(known(), named())
                .filter(release -> supports(release, cluster))
                .max(Comparator.naturalOrder());
    }

    /** The first release that must be passed through on the way, at its last patch. */
    Optional<Version> stopBetween(Version from, Version to) {
        return controller().stream()
                .flatMap(controller -> controller.crossed(from, to).entrySet().stream())
                .filter(minor ->
                        minor.getValue().stop() != null && minor.getKey().isBefore(to.minorRelease()))
                .map(minor -> requireNonNullElse(minor.getValue().newest(), minor.getKey()))
                .findFirst();
    }

    private Stream<Version> named() {
        return source().versions().keySet().stream()
                .filter(release -> !release.isPrerelease()
                        && controller()
                                .filter(known -> known.avoid().containsKey(release))
                                .isEmpty());
    }

    private Stream<Version> known() {
        return controller()
                .map(known -> known.newestPatches().stream())
                .orElseGet(() -> installed.component().releases().keySet().stream());
    }

    private KubeVersion lastsUntil(Version release) {
        return installed
                .component()
                .rangeOf(release)
                .map(Components.Range::max)
                .filter(draft.to()::isAfter)
                .orElse(draft.to());
    }

    private boolean isLongTerm(Version release) {
        return controller()
                .flatMap(known -> known.minorOf(release))
                .map(ControllerReleases.Minor::longTermUntil)
                .filter(end -> !draft.today().isAfter(end))
                .isPresent();
    }

    /** The smaller step, unless it is a controller's short-lived release: those get fixes only until the next. */
    private int amongEquals(Version one, Version other) {
        return controller().isPresent() && !isLongTerm(one) ? one.compareTo(other) : other.compareTo(one);
    }
}
