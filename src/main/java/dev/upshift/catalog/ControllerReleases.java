package dev.upshift.catalog;

import dev.upshift.model.Version;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Describes the charts of the controllers that Upshift upgrades, and the requirements of their releases. */
public record ControllerReleases(LocalDate asOf, List<String> sources, Map<String, Controller> controllers) {
    /**
     * @param crdChart a chart of its own for the CRDs; without one they are in the main chart's {@code crds/}
     * @param sharedCrdGroups those of its groups in which other software has CRDs too, so that their owners prove nothing
     * @param imageValue the path of the values that hold its image's tag and digest
     * @param chartMajors the chart's major version, by the application's, where they differ
     * @param chartVersions where the patch differs too
     * @param avoid bad releases, and what is wrong with each
     */
    public record Controller(
            String repository,
            String chart,
            @Nullable String crdChart,
            List<String> crdGroups,
            List<String> sharedCrdGroups,
            String imageValue,
            Map<Integer, Integer> chartMajors,
            Map<Version, String> chartVersions,
            Map<Version, String> avoid,
            Map<Version, Minor> minors) {
        public String chartVersionOf(Version application) {
            int major = chartMajors.getOrDefault(application.major(), application.major());
            return chartVersions.getOrDefault(
                    application, application.bare().replaceFirst("^\\d+", Integer.toString(major)));
        }

        /** The last known patch of each minor, oldest first. */
        public List<Version> newestPatches() {
            return minors.values().stream()
                    .flatMap(minor -> Stream.ofNullable(minor.newest()))
                    .filter(patch -> !avoid.containsKey(patch))
                    .sorted()
                    .toList();
        }

        public Optional<Minor> minorOf(Version version) {
            return Optional.ofNullable(minors.get(version.minorRelease()));
        }

        /** The minors after that of {@code from}, up to and including that of {@code to}. */
        public SortedMap<Version, Minor> crossed(Version from, Version to) {
            SortedMap<Version, Minor> crossed = new TreeMap<>(minors);
            crossed.keySet().removeIf(minor -> from.minorRelease().isAtLeast(minor) || to.isBefore(minor));
            return crossed;
        }

        public List<String> actionsNeeded(Version from, Version to) {
            return crossed(from, to).values().stream()
                    .flatMap(minor -> minor.iam().stream())
                    .distinct()
                    .toList();
        }

        public boolean isNewerThanKnown(Version version) {
            return minorOf(version)
                    .map(Minor::newest)
                    .filter(newest -> newest.compareRelease(version) < 0)
                    .isPresent();
        }
    }

    /**
     * @param stop why no upgrade may skip this minor version, if that is so
     * @param replacesNodes why it replaces every node, if it does
     */
    public record Minor(
            @Nullable Version newest,
            @Nullable LocalDate longTermUntil,
            @Nullable String stop,
            @Nullable String replacesNodes,
            List<String> iam,
            List<Note> notes) {}

    public record Note(String text, @Nullable Sign sign, List<String> terms) {}

    /** The evidence in a cluster that shows that a note applies to it. */
    public enum Sign {
        /** A pod or a NodePool asks for one of the terms, a label. */
        SELECTOR,
        /** A PrometheusRule uses one of the terms. */
        METRIC,
        OPEN_RESERVATIONS,
        BOTTLEROCKET,
        BOTTLEROCKET_RAID0,
        PLACEMENT_GROUPS,
        /** The Gateway API's CRDs are older than the term. */
        GATEWAY_API
    }

    public Optional<Controller> named(String component) {
        return Optional.ofNullable(controllers.get(component));
    }
}
