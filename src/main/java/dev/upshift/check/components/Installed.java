package dev.upshift.check.components;

import dev.upshift.catalog.Components;
import dev.upshift.check.Evidence;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Source;
import dev.upshift.model.Version;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A component that the cluster runs.
 *
 * @param version missing where neither an image's tag nor a chart gives one
 */
record Installed(
        Components.Component component,
        ObjectRef object,
        @Nullable Version version,
        Source source) {

    /** What runs is surer than what a chart says, so a Helm release counts only where no image tells the version. */
    static List<Installed> allIn(Evidence evidence) {
        List<Installed> all = new ArrayList<>();
        evidence.catalog().components().components().forEach((id, component) -> {
            if (evidence.snapshot().eks().addon(id).isEmpty()) {
                List<Installed> running = byImage(component, evidence);
                List<Installed> released = byRelease(component, evidence);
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

    private static List<Installed> byImage(Components.Component component, Evidence evidence) {
        return evidence.snapshot().kubernetes().workloads().stream()
                .flatMap(workload -> workload.template().images().stream()
                        .filter(component::runsAs)
                        .map(image -> new Installed(
                                component,
                                workload.ref(),
                                image.version().orElse(null),
                                Source.of(Source.Type.WORKLOADS))))
                .toList();
    }

    private static List<Installed> byRelease(Components.Component component, Evidence evidence) {
        return evidence.inventory().releases().stream()
                .filter(release -> component.charts().contains(release.chart()))
                .map(release -> new Installed(
                        component,
                        release.ref(),
                        Version.tryParse(release.appVersion()).orElse(null),
                        Source.of(Source.Type.HELM)))
                .toList();
    }
}
