package dev.upshift.plan.planner.controller;

import dev.upshift.catalog.Components;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Version;
import dev.upshift.model.Words;
import dev.upshift.model.kube.Image;
import dev.upshift.model.kube.Pod;
import dev.upshift.plan.planner.draft.ClusterIndex;
import dev.upshift.policy.controller.InstalledComponent;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * The workloads whose pods run a component's injected proxy.
 *
 * @param oldest the oldest version among those proxies
 */
record Sidecars(List<ObjectRef> workloads, Version oldest) {
    /** A proxy that runs as an init container shows only by its label, and is taken to match the control plane. */
    static Optional<Sidecars> of(InstalledComponent installed, ClusterIndex index) {
        Components.Sidecar sidecar = installed.component().sidecar();
        if (sidecar == null) {
            return Optional.empty();
        }
        Set<ObjectRef> workloads = new HashSet<>();
        NavigableSet<Version> versions = new TreeSet<>(Set.of(Objects.requireNonNull(installed.version())));
        for (Pod pod : index.snapshot().kubernetes().pods()) {
            List<Image> proxies = pod.spec().images().stream()
                    .filter(image -> image.shortName().equals(sidecar.image()))
                    .toList();
            if (pod.isActive() && (!proxies.isEmpty() || pod.labels().containsKey(sidecar.podLabel()))) {
                workloads.add(pod.controllerOrSelf());
                proxies.forEach(image -> image.version().ifPresent(versions::add));
            }
        }
        return workloads.isEmpty()
                ? Optional.empty()
                : Optional.of(new Sidecars(workloads.stream().sorted().toList(), versions.first()));
    }

    /** Whether this release would be more than one minor version ahead of them, unless they are restarted. */
    boolean wouldLagBehind(Version release) {
        return release.major() != oldest.major() || release.minor() > oldest.minor() + 1;
    }

    /** Returns a sentence that names the workloads. */
    @Override
    public String toString() {
        return "These workloads run its sidecar proxy: " + Words.some(workloads) + ".";
    }
}
