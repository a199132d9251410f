package dev.upshift.proof.monitor;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.Version;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.Node;
import dev.upshift.proof.monitor.Breach.Kind;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Judges each request to move a version by the world at that moment: invariants 1 and 2. */
final class VersionWatch {
    private static final int SKEW_LIMIT = 3;

    private final ActualCluster world;
    private final Consumer<Breach> breaches;
    private final KubeVersion start;
    private boolean addonsMustFit = true;

    VersionWatch(ActualCluster world, Consumer<Breach> breaches) {
        this.world = world;
        this.breaches = breaches;
        this.start = world.controlPlane();
    }

    void beforeRollback(KubeVersion to) {
        if (to.minor() != world.controlPlane().minor() - 1) {
            report(Kind.HOP_SIZE, "a rollback from " + world.controlPlane() + " to " + to);
        }
        world.ports().kube().nodes().stream()
                .filter(node -> node.kubelet().isAfter(to) && node.compute() != Compute.AUTO_MODE)
                .forEach(node -> report(Kind.SKEW, "the rollback to " + to + " leaves " + node.name() + " ahead"));
        world.ports().kube().pods().stream()
                .filter(pod -> pod.isActive() && pod.controllerOrSelf().name().equals("kube-proxy"))
                .flatMap(pod -> pod.spec().images().stream())
                .filter(image -> image.version().orElseThrow().minor() > to.minor())
                .forEach(image -> report(Kind.SKEW, "the rollback to " + to + " leaves " + image + " ahead"));
    }

    void beforeHop(KubeVersion to) {
        KubeVersion from = world.controlPlane();
        if (to.minor() != from.minor() + 1) {
            report(Kind.HOP_SIZE, "a hop from " + from + " to " + to);
        }
        Map<String, Version> addons = world.addons();
        Map<String, KubeVersion> followers = world.kubelets();
        Optional.ofNullable(addons.get("kube-proxy"))
                .ifPresent(proxy -> followers.put("kube-proxy", proxy.asKubeVersion()));
        followers.forEach((follower, version) -> {
            if (to.minor() - version.minor() > SKEW_LIMIT) {
                report(Kind.SKEW, "the hop to " + to + " leaves " + follower + " at " + version);
            }
        });
        addons.forEach((name, version) -> checkCarriedOver(name, version, from, to));
        if (addonsMustFit) {
            checkAddonsCaughtUp("the hop to " + to);
        }
    }

    private void checkCarriedOver(String addon, Version version, KubeVersion from, KubeVersion to) {
        List<Version> fitBoth = world.buildsFor(addon, from, to).stream()
                .filter(build -> build.isAtLeast(version))
                .filter(build -> !addon.equals("kube-proxy") || build.minor() <= from.minor())
                .toList();
        if (!fitBoth.isEmpty() && !fitBoth.contains(version)) {
            report(
                    Kind.ADDON_UNFIT,
                    addon + " " + version + " goes into the hop to " + to + ", although " + fitBoth.get(0)
                            + " fits both sides");
        }
    }

    /** The version is missing for a custom AMI, whose kubelet shows only once it runs. */
    void beforeReplacingNodes(String what, @Nullable KubeVersion to) {
        if (to != null && to.isAfter(world.controlPlane())) {
            report(Kind.SKEW, what + " goes to " + to + ", ahead of the control plane");
        }
        if (addonsMustFit) {
            checkAddonsCaughtUp("replacing " + what);
        }
    }

    void expectAddonsToFit(boolean expected) {
        addonsMustFit = expected;
    }

    void beforeAddonChange(String addon, Version to) {
        KubeVersion cluster = world.controlPlane();
        Version installed = world.addons().get(addon);
        if (installed != null && to.isBefore(installed)) {
            report(Kind.ADDON_DOWN, addon + " goes from " + installed + " to " + to);
        }
        if (!world.buildsFor(addon, cluster).contains(to)) {
            report(Kind.ADDON_UNFIT, addon + " " + to + " is not for " + cluster);
        }
        if (addon.equals("kube-proxy") && to.minor() > cluster.minor()) {
            report(Kind.SKEW, "kube-proxy goes to " + to + ", ahead of the control plane");
        }
    }

    void checkNoNodeLeads(List<Node> nodes, KubeVersion apiServer) {
        nodes.stream()
                .filter(node -> node.kubelet().isAfter(apiServer))
                .forEach(node -> report(Kind.SKEW, "node " + node.name() + " is ahead of " + apiServer));
    }

    /** An add-on that did not fit to begin with is not the run's doing, until the run has made a hop. */
    void checkAddonsCaughtUp(String moment) {
        KubeVersion cluster = world.controlPlane();
        if (cluster.equals(start)) {
            return;
        }
        world.addons().forEach((name, version) -> {
            if (!world.buildsFor(name, cluster).contains(version)) {
                report(Kind.ADDON_UNFIT, name + " " + version + " is not for " + cluster + " at " + moment);
            }
        });
    }

    private void report(Kind kind, String detail) {
        breaches.accept(new Breach(kind, detail));
    }
}
