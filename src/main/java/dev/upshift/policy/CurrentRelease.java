package dev.upshift.policy;

import static java.util.Objects.requireNonNull;

import dev.upshift.catalog.Catalog;
import dev.upshift.catalog.ControllerReleases;
import dev.upshift.model.Source;
import dev.upshift.model.UnreadableSource;
import dev.upshift.model.Version;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.kube.Inventory;
import dev.upshift.model.release.Part;
import dev.upshift.model.release.Release;
import dev.upshift.model.release.ReleaseVersion;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.policy.controller.InstalledComponent;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Describes the versions that a cluster runs as a release. */
public record CurrentRelease(Snapshot snapshot, Catalog catalog) {
    private static final Map<Part, Set<Source.Type>> SOURCES = Map.of(
            Part.NODE_IMAGE, Set.of(Source.Type.NODEGROUPS),
            Part.ADDON, Set.of(Source.Type.ADDONS, Source.Type.DEFAULT_ADDONS),
            Part.CONTROLLER, Set.of(Source.Type.WORKLOADS, Source.Type.HELM),
            Part.APP, Set.of(Source.Type.HELM));

    public Release release() {
        Stream<Release.Entry> kubernetes = Stream.of(new Release.Entry(
                Part.KUBERNETES,
                Release.KUBERNETES,
                ReleaseVersion.of(snapshot.cluster().version())));
        List<Part> unknown = Arrays.stream(Part.values())
                .filter(part -> !SOURCES.getOrDefault(part, Set.of()).stream().allMatch(snapshot::wasRead))
                .toList();
        Stream<Stream<Release.Entry>> parts = Stream.of(kubernetes, images(), addons(), controllers(), appEntries());
        return new Release(null, parts.flatMap(Function.identity()).toList(), unknown);
    }

    /** Why parts of the release are unknown. */
    public List<UnreadableSource> unread() {
        return snapshot.unread().stream()
                .filter(unread -> SOURCES.values().stream()
                        .anyMatch(types -> types.contains(unread.source().type())))
                .toList();
    }

    /** The Helm releases that are neither a controller nor its CRDs. */
    public List<Inventory.HelmRelease> apps() {
        Set<String> charts = new HashSet<>();
        controllers().forEach(entry -> {
            charts.addAll(requireNonNull(catalog.components().components().get(entry.name()))
                    .charts());
            catalog.controllers()
                    .named(entry.name())
                    .map(ControllerReleases.Controller::crdChart)
                    .ifPresent(charts::add);
        });
        return snapshot.inventory().releases().stream()
                .filter(release -> !charts.contains(release.chart()))
                .toList();
    }

    /** By AMI type, since the node groups of staging and production rarely have the same names. */
    private Stream<Release.Entry> images() {
        List<Nodegroup> groups = snapshot.eks().nodegroups().stream()
                .filter(group -> group.releaseVersion() != null)
                .toList();
        return groups.stream()
                .map(group -> {
                    ReleaseVersion own = imageOf(group);
                    boolean standsForType = !group.amiType().isCustom()
                            && groups.stream()
                                    .noneMatch(other ->
                                            other.amiType().equals(group.amiType()) && own.isBefore(imageOf(other)));
                    return new Release.Entry(
                            Part.NODE_IMAGE,
                            standsForType ? group.amiType().name() : Release.imageName(group.amiType(), group.name()),
                            own);
                })
                .distinct();
    }

    private static ReleaseVersion imageOf(Nodegroup group) {
        return new ReleaseVersion(requireNonNull(group.releaseVersion()));
    }

    private Stream<Release.Entry> addons() {
        Map<String, Version> versions = new TreeMap<>();
        snapshot.kubernetes()
                .defaultAddons()
                .forEach(install -> install.image()
                        .version()
                        .ifPresent(version -> versions.put(install.addon().addonName(), version)));
        snapshot.eks().addons().forEach(addon -> versions.put(addon.name(), addon.version()));
        return versions.entrySet().stream()
                .map(addon -> new Release.Entry(Part.ADDON, addon.getKey(), ReleaseVersion.of(addon.getValue())));
    }

    private Stream<Release.Entry> controllers() {
        return InstalledComponent.oldestIn(snapshot, catalog).values().stream()
                .filter(found -> !found.component().app())
                .flatMap(found -> Stream.ofNullable(found.version())
                        .map(version ->
                                new Release.Entry(Part.CONTROLLER, found.id(), new ReleaseVersion(version.bare()))));
    }

    private Stream<Release.Entry> appEntries() {
        List<Inventory.HelmRelease> apps = apps();
        Map<String, Long> uses =
                apps.stream().collect(Collectors.groupingBy(Inventory.HelmRelease::name, Collectors.counting()));
        return apps.stream()
                .map(app -> new Release.Entry(
                        Part.APP,
                        uses.getOrDefault(app.name(), 0L) > 1 ? app.ref().path() : app.name(),
                        new ReleaseVersion(app.chartVersion())));
    }
}
