package dev.upshift.policy.controller;

import dev.upshift.catalog.Catalog;
import dev.upshift.catalog.Components;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.Source;
import dev.upshift.model.Version;
import dev.upshift.model.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A component that the cluster runs.
 *
 * @param id its name in the catalog
 * @param version missing where neither an image's tag nor a chart gives one
 */
public record InstalledComponent(
        String id,
        Components.Component component,
        ObjectRef object,
        @Nullable Version version,
        Source source) {
    /** A running image is more reliable than a chart, so a Helm release is used only if no image gives the version. */
    public static List<InstalledComponent> allIn(Snapshot snapshot, Catalog catalog) {
        List<InstalledComponent> all = new ArrayList<>();
        catalog.components().components().forEach((id, component) -> {
            if (snapshot.eks().addon(id).isEmpty()) {
                List<InstalledComponent> running = byImage(id, component, snapshot);
                List<InstalledComponent> released = byRelease(id, component, snapshot);
                boolean tagsTell = running.stream().anyMatch(found -> found.version() != null);
                Set<Optional<Version>> seen = new HashSet<>();
                (tagsTell || released.isEmpty() ? running : released)
                        .stream()
                                .filter(found -> seen.add(Optional.ofNullable(found.version())))
                                .forEach(all::add);
            }
        });
        return all;
    }

    /** Of each component the oldest, by name. */
    public static SortedMap<String, InstalledComponent> oldestIn(Snapshot snapshot, Catalog catalog) {
        SortedMap<String, InstalledComponent> oldest = new TreeMap<>();
        allIn(snapshot, catalog).stream()
                .sorted(Comparator.comparing(
                        InstalledComponent::version, Comparator.nullsLast(Comparator.naturalOrder())))
                .forEach(found -> oldest.putIfAbsent(found.id(), found));
        return oldest;
    }

    public boolean isWorkload() {
        return source.type() == Source.Type.WORKLOADS;
    }

    private static List<InstalledComponent> byImage(String id, Components.Component component, Snapshot snapshot) {
        // An operator may run its own image in the workloads that it makes. The one that was installed comes first.
        return snapshot.kubernetes().workloads().stream()
                .filter(workload -> workload.template().images().stream().anyMatch(component::runsAs))
                .sorted(Comparator.comparing(workload -> workload.owner() == Owner.UPSHIFT))
                .flatMap(workload -> workload.template().images().stream()
                        .filter(component::runsAs)
                        .map(image -> new InstalledComponent(
                                id,
                                component,
                                workload.ref(),
                                image.version().orElse(null),
                                Source.of(Source.Type.WORKLOADS))))
                .toList();
    }

    private static List<InstalledComponent> byRelease(String id, Components.Component component, Snapshot snapshot) {
        return snapshot.inventory().releases().stream()
                .filter(release -> component.charts().contains(release.chart()))
                .map(release -> new InstalledComponent(
                        id,
                        component,
                        release.ref(),
                        Version.tryParse(release.appVersion()).orElse(null),
                        Source.of(Source.Type.HELM)))
                .toList();
    }
}
