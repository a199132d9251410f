package dev.upshift.check.rollback;

import dev.upshift.catalog.Components;
import dev.upshift.check.Evidence;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Version;
import dev.upshift.policy.controller.InstalledComponent;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/** Names the components whose releases are too new for the version that a rollback returns to. */
final class RollbackComponents {
    private RollbackComponents() {}

    static Stream<Finding> unsupportedOn(KubeVersion to, Evidence evidence) {
        return InstalledComponent.allIn(evidence.snapshot(), evidence.catalog()).stream()
                .flatMap(installed -> Stream.ofNullable(installed.version())
                        .flatMap(version -> judge(installed, version, to).stream()));
    }

    private static Optional<Finding> judge(InstalledComponent installed, Version version, KubeVersion to) {
        Components.Component component = installed.component();
        String fix = component.releasesFor(to).stream()
                .filter(release -> release.isBefore(version))
                .max(Comparator.naturalOrder())
                .map(release -> "The newest release that supports " + to + " is " + release.bare() + ".")
                .orElse("No release that supports " + to + " is known.");
        return component
                .rangeOf(version)
                .filter(range -> range.min().isAfter(to))
                .map(range -> Finding.warning("rollback-component")
                        .about(installed.object())
                        .from(installed.source())
                        .at(to)
                        .saying(
                                "%s %s supports Kubernetes %s, not %s."
                                        .formatted(component.title(), version, range, to),
                                "The rollback does not change it, so downgrade it yourself. " + fix));
    }
}
