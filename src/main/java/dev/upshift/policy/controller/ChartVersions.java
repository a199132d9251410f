package dev.upshift.policy.controller;

import dev.upshift.catalog.Catalog;
import dev.upshift.catalog.Components;
import dev.upshift.catalog.ControllerReleases;
import dev.upshift.model.Version;
import dev.upshift.model.settings.Settings;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/** Translates between the versions of a component's chart and its own releases. The settings come before the catalog. */
public record ChartVersions(
        Components.Component component,
        Optional<ControllerReleases.Controller> controller,
        Settings.ChartSource source) {
    public static ChartVersions of(String id, Catalog catalog, Settings settings) {
        return new ChartVersions(
                Objects.requireNonNull(catalog.components().components().get(id)),
                catalog.controllers().named(id),
                settings.charts().getOrDefault(id, Settings.ChartSource.DEFAULTS));
    }

    public boolean isChart(String name) {
        return component.charts().contains(name) || name.equals(source.chart());
    }

    /** The chart that has its CRDs, and the same version. */
    public Optional<String> crdChart() {
        return controller
                .map(ControllerReleases.Controller::crdChart)
                .or(() -> Optional.ofNullable(component.helm()).map(Components.Packaging::crdChart));
    }

    /** The paths of the values that would keep an image at a version of its own. */
    public List<String> imageValues() {
        return controller
                .map(known -> List.of(known.imageValue() + ".tag", known.imageValue() + ".digest"))
                .orElse(component.imageValues());
    }

    /** The release that a chart version installs, which may be known only by its minor version. */
    public Optional<Version> releaseOf(Version chart) {
        return keyOf(source.versions(), chart)
                .or(() -> controller.map(known -> ofController(known, chart)))
                .or(() -> isSame() ? Optional.of(Version.parse(chart.bare())) : listed(chart));
    }

    public Optional<String> chartOf(Version release) {
        Version full = release.namesPatch() ? release : Version.parse(release.bare() + ".0");
        return Optional.ofNullable(source.versions().get(release))
                .or(() -> controller.map(known -> known.chartVersionOf(full)))
                .or(() -> isSame()
                        ? Optional.of(full.bare())
                        : firstCharts().entrySet().stream()
                                .filter(entry -> entry.getValue().equals(release))
                                .map(entry -> entry.getKey().toString())
                                .findFirst());
    }

    private static Version ofController(ControllerReleases.Controller known, Version chart) {
        int major = known.chartMajors().entrySet().stream()
                .filter(entry -> entry.getValue() == chart.major())
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(chart.major());
        return keyOf(known.chartVersions(), chart)
                .orElseGet(() -> Version.parse(chart.bare().replaceFirst("^\\d+", Integer.toString(major))));
    }

    private Optional<Version> listed(Version chart) {
        NavigableMap<Version, Version> charts = firstCharts();
        return Optional.ofNullable(charts.floorEntry(chart))
                .filter(entry -> charts.higherKey(chart) != null
                        || entry.getKey().minorRelease().equals(chart.minorRelease()))
                .map(Map.Entry::getValue);
    }

    private NavigableMap<Version, Version> firstCharts() {
        return new TreeMap<>(
                component.chartNumbers() == null
                        ? Map.of()
                        : component.chartNumbers().releases());
    }

    private boolean isSame() {
        return (component.helm() != null && component.helm().sameVersion())
                || (component.chartNumbers() != null && component.chartNumbers().same());
    }

    private static Optional<Version> keyOf(Map<Version, String> charts, Version chart) {
        return charts.entrySet().stream()
                .filter(entry -> Version.tryParse(entry.getValue()).equals(Optional.of(chart)))
                .map(Map.Entry::getKey)
                .max(Comparator.naturalOrder());
    }
}
