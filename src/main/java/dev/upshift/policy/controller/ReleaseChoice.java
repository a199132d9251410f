package dev.upshift.policy.controller;

import static java.util.Objects.requireNonNullElse;

import dev.upshift.catalog.Catalog;
import dev.upshift.catalog.Components;
import dev.upshift.catalog.ControllerReleases;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.Version;
import dev.upshift.model.settings.Settings;
import dev.upshift.store.Spelling;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses a component's next releases, for checks and planners alike.
 *
 * @param target the Kubernetes version at which the upgrade ends
 * @param pin the version at which a release file has the component end; nothing goes beyond it
 */
public record ReleaseChoice(
        InstalledComponent installed,
        Catalog catalog,
        Settings settings,
        LocalDate today,
        KubeVersion target,
        @Nullable Version pin) {

    /** A misspelt name would otherwise have no effect, and the plan would do what the user meant to prevent. */
    public static void requireKnownNames(Settings settings, Catalog catalog) {
        Set<String> known = new TreeSet<>(catalog.components().components().keySet());
        for (String name : new TreeSet<>(settings.components().keySet())) {
            if (!known.contains(name)) {
                throw new UpshiftException(
                        Reason.BAD_SETTINGS,
                        "The setting components." + name + " names no component that Upshift knows.",
                        Spelling.nearest(name, known)
                                .map(near -> "Did you mean " + near + "?")
                                .orElse("Name one of: " + String.join(", ", known) + "."));
            }
        }
    }

    public Components.Component component() {
        return installed.component();
    }

    public Optional<ControllerReleases.Controller> controller() {
        return catalog.controllers().named(installed.id());
    }

    public Settings.ChartSource source() {
        return settings.charts().getOrDefault(installed.id(), Settings.ChartSource.DEFAULTS);
    }

    public String chartName() {
        return Optional.ofNullable(source().chart())
                .or(() -> controller().map(ControllerReleases.Controller::chart))
                .orElseGet(() -> component().charts().stream().findFirst().orElse(installed.id()));
    }

    /** What an upgrade plan does about the component. A range that the project only tests is no reason for a step. */
    public Settings.ComponentMode mode() {
        Settings.ComponentMode asked = settings.components().get(installed.id());
        if (pin != null) {
            return asked == Settings.ComponentMode.MANUAL ? asked : Settings.ComponentMode.UPGRADE;
        }
        boolean needed = component().strict()
                || component().followsCluster()
                || settings.charts().containsKey(installed.id());
        return requireNonNullElse(asked, needed ? Settings.ComponentMode.UPGRADE : Settings.ComponentMode.SKIP);
    }

    /** The releases to install, in order, while the control plane is at {@code present} and before it goes to {@code next}. */
    public List<Version> before(Version from, KubeVersion present, KubeVersion next) {
        if (!component().isTooOld(from, next)) {
            return List.of();
        }
        Optional<Version> spanning = lasting(from, present, next);
        if (spanning.isPresent()) {
            // A required stop that is enough for now leaves the next upgrade free to go further.
            Version goal = requiredStops(from, spanning.get())
                    .filter(stop -> component().supports(stop, next))
                    .findFirst()
                    .orElse(spanning.get());
            return path(from, goal);
        }
        // No release supports both, so the last part has to wait. The stops that suit this cluster need not.
        return lasting(from, next, next).stream()
                .flatMap(goal -> path(from, goal).stream())
                .takeWhile(stop -> component().supports(stop, present))
                .toList();
    }

    /** The releases to install once the control plane is at this version. */
    public List<Version> after(Version from, KubeVersion cluster) {
        return pin != null && cluster.equals(target) && from.precedes(pin)
                ? path(from, pin)
                : before(from, cluster, cluster);
    }

    /** Every release to install on the way to {@code goal}, which comes last. */
    public List<Version> path(Version from, Version goal) {
        Stream<Version> stops = component().oneMinorAtATime() ? minorsBetween(from, goal) : requiredStops(from, goal);
        return Stream.concat(stops, Stream.of(goal)).toList();
    }

    public Optional<Version> newestFor(KubeVersion cluster) {
        return Stream.concat(known(), named())
                .filter(release -> component().supports(release, cluster))
                .max(Comparator.naturalOrder());
    }

    /** The minor versions between these two releases that may replace every node. */
    public List<Version> replacingNodes(Version from, Version to) {
        return controller().stream()
                .flatMap(controller -> controller.crossed(from, to).entrySet().stream())
                .filter(minor -> minor.getValue().replacesNodes() != null)
                .map(Map.Entry::getKey)
                .toList();
    }

    /**
     * Of the releases for every version from {@code first} to {@code needed}, one that lasts furthest towards the
     * target, which makes the fewest upgrades. What the settings name comes before what the catalog knows.
     */
    private Optional<Version> lasting(Version from, KubeVersion first, KubeVersion needed) {
        Predicate<Version> fits = release -> (pin == null || !pin.precedes(release))
                && from.precedes(release)
                && component().supports(release, first)
                && component().supports(release, needed);
        Comparator<Version> best = Comparator.comparing(this::lastsUntil)
                .thenComparing(this::isLongTerm)
                .thenComparing(this::amongEquals);
        return Optional.ofNullable(pin)
                .filter(fits)
                .or(() -> named().filter(fits).max(best))
                .or(() -> known().filter(fits).max(best));
    }

    /** Each at its last patch. */
    private Stream<Version> requiredStops(Version from, Version to) {
        return controller().stream()
                .flatMap(controller -> controller.crossed(from, to).entrySet().stream())
                .filter(minor ->
                        minor.getValue().stop() != null && minor.getKey().isBefore(to.minorRelease()))
                .map(minor -> requireNonNullElse(minor.getValue().newest(), minor.getKey()));
    }

    /** Each at the newest patch that the settings name, so that Helm can install it. */
    private Stream<Version> minorsBetween(Version from, Version to) {
        return component().releases().keySet().stream()
                .map(Version::minorRelease)
                .distinct()
                .filter(minor -> from.isBefore(minor) && minor.isBefore(to.minorRelease()))
                .sorted()
                .map(minor -> named().filter(release -> release.minorRelease().equals(minor))
                        .max(Comparator.naturalOrder())
                        .orElse(minor));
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
                .orElseGet(() -> component().releases().keySet().stream());
    }

    private KubeVersion lastsUntil(Version release) {
        return component()
                .rangeOf(release)
                .map(Components.Range::max)
                .filter(target::isAfter)
                .orElse(target);
    }

    private boolean isLongTerm(Version release) {
        return controller()
                .flatMap(known -> known.minorOf(release))
                .map(ControllerReleases.Minor::longTermUntil)
                .filter(end -> !today.isAfter(end))
                .isPresent();
    }

    /** The smaller step, unless it is a controller's short-lived release: those get fixes only until the next. */
    private int amongEquals(Version one, Version other) {
        return controller().isPresent() && !isLongTerm(one) ? one.compareTo(other) : other.compareTo(one);
    }

    public ChartVersions charts() {
        return new ChartVersions(component(), controller(), source());
    }
}
