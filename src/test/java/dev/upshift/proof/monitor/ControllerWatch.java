package dev.upshift.proof.monitor;

import static java.util.Objects.requireNonNull;

import dev.upshift.catalog.Catalog;
import dev.upshift.catalog.Components;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.controller.Chart;
import dev.upshift.model.controller.NodeClass;
import dev.upshift.model.controller.NodePool;
import dev.upshift.model.controller.ReleaseHistory;
import dev.upshift.model.controller.Revision;
import dev.upshift.model.kube.Pod;
import dev.upshift.port.KarpenterPort;
import java.util.List;
import java.util.function.Consumer;

/** Judges changes to controllers and to Karpenter's objects. */
final class ControllerWatch {
    private final ActualCluster world;
    private final Consumer<Breach> breaches;
    private final List<String> backups;
    private final List<NodePool> originalPools;
    private final List<NodeClass> originalClasses;

    ControllerWatch(ActualCluster world, Consumer<Breach> breaches, List<String> backups) {
        this.world = world;
        this.breaches = breaches;
        this.backups = backups;
        originalPools = specsOf(world.ports().karpenter().nodePools());
        originalClasses = world.ports().karpenter().nodeClasses();
    }

    /** Gives a name that a repeat of the change shares. */
    String judge(Interceptor.Call call) {
        if (call.name().equals("upgrade")) {
            return upgrade(call.argument(0, ReleaseHistory.class), call.argument(1, Chart.class));
        }
        if (call.name().equals("rollBack")
                && call.argument(1, Revision.class).chart().endsWith("-crd")) {
            breaches.accept(new Breach(Breach.Kind.NO_CONSENT, "the CRDs' release is rolled back"));
        }
        if (call.name().endsWith("Crd") && backups.stream().noneMatch(backup -> backup.contains("storedVersions"))) {
            breaches.accept(new Breach(Breach.Kind.NO_BACKUP, "a CRD is overwritten"));
        }
        return call.name() + call.arguments() + " under " + world.controlPlane();
    }

    /** Trying again after a rollback is no repeat. */
    private String upgrade(ReleaseHistory history, Chart chart) {
        if (backups.stream().noneMatch(backup -> backup.contains("helmValues"))) {
            breaches.accept(new Breach(Breach.Kind.NO_BACKUP, history.release() + " is overwritten"));
        }
        return "upgrade " + history.release() + " to " + chart.version() + " after "
                + history.before(chart).map(Revision::number);
    }

    void beforeHop(KubeVersion to) {
        Components.Component karpenter =
                requireNonNull(Catalog.bundled().components().components().get(Components.KARPENTER));
        world.ports().kube().pods().stream()
                .filter(Pod::isActive)
                .flatMap(pod -> pod.spec().images().stream())
                .filter(karpenter::runsAs)
                .flatMap(image -> image.version().stream())
                .filter(version -> karpenter
                        .rangeOf(version)
                        .filter(range -> !range.holds(to))
                        .isPresent())
                .forEach(version ->
                        breaches.accept(new Breach(Breach.Kind.ADDON_UNFIT, "Karpenter " + version + " meets " + to)));
    }

    void checkAllUndone() {
        KarpenterPort port = world.ports().karpenter();
        if (!specsOf(port.nodePools()).equals(originalPools)
                || !port.nodeClasses().equals(originalClasses)) {
            breaches.accept(new Breach(
                    Breach.Kind.BRACKET,
                    "Karpenter's objects were never put back: " + port.nodePools() + port.nodeClasses()));
        }
    }

    /** Without what they use of their limits, which follows their nodes. */
    private static List<NodePool> specsOf(List<NodePool> pools) {
        return pools.stream()
                .map(pool -> pool.withSize(pool.replicas(), List.of()))
                .toList();
    }
}
