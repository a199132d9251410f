package dev.upshift.check;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Source;
import dev.upshift.model.Version;
import dev.upshift.model.Words;
import dev.upshift.model.aws.Addon;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.plan.Direction;
import dev.upshift.plan.Goal;
import dev.upshift.policy.addon.RunningKubeProxy;
import dev.upshift.policy.controller.InstalledComponent;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Checks whether a snapshot meets {@link Goal}s. */
public final class Goals {
    private Goals() {}

    /** The goals of a cluster in which every node is at the control plane's version. */
    public static List<Goal> level(Evidence evidence) {
        KubeVersion version = evidence.snapshot().cluster().version();
        Stream<NodeSet> groups =
                evidence.snapshot().eks().nodegroups().stream().map(group -> NodeSet.nodegroup(group.name()));
        Stream<Goal> kubelets = Stream.concat(groups, evidence.nodeSets().keySet().stream())
                .distinct()
                .map(set -> new Goal.KubeletsAt(set, version));
        return Stream.concat(Stream.of(new Goal.ControlPlaneAt(version)), kubelets)
                .toList();
    }

    /** Empty when the goal is met; otherwise a sentence that describes the cluster's actual state. */
    public static Optional<String> shortfall(Goal goal, Evidence evidence) {
        Direction way = goal instanceof Goal.Back ? Direction.DOWN : Direction.UP;
        if (goal.bare() instanceof Goal.ControlPlaneAt controlPlane) {
            return shortfall(controlPlane.version(), way, evidence.snapshot());
        }
        if (goal.bare() instanceof Goal.KubeletsAt kubelets) {
            return laggingNodes(kubelets, way, evidence).or(() -> laggingGroup(kubelets, way, evidence.snapshot()));
        }
        if (goal instanceof Goal.ComponentAt component) {
            return Optional.ofNullable(InstalledComponent.oldestIn(evidence.snapshot(), evidence.catalog())
                            .get(component.name()))
                    .filter(found -> found.version() != null && found.version().precedes(component.version()))
                    .map(found -> "%s runs %s %s, not %s."
                            .formatted(found.object(), component.name(), found.version(), component.version()));
        }
        return shortfall((Goal.AddonAt) goal.bare(), way, evidence.snapshot());
    }

    private static Optional<String> shortfall(KubeVersion wanted, Direction way, Snapshot snapshot) {
        KubeVersion reported = snapshot.cluster().version();
        if (way.fallsShort(reported, wanted)) {
            return Optional.of("EKS reports the control plane at %s, not %s.".formatted(reported, wanted));
        }
        return Optional.ofNullable(snapshot.kubernetes().serverVersion())
                .filter(server -> way.fallsShort(server, wanted))
                .map(server -> "The API server answers as %s, not %s.".formatted(server, wanted));
    }

    private static Optional<String> laggingNodes(Goal.KubeletsAt goal, Direction way, Evidence evidence) {
        List<String> lagging = evidence.nodesOf(goal.nodes()).stream()
                .filter(node -> way.fallsShort(node.kubelet(), goal.version()))
                .map(node -> node.name() + " (" + node.kubelet() + ")")
                .toList();
        return lagging.isEmpty()
                ? Optional.empty()
                : Optional.of("Kubelets of %s are %s %s: %s."
                        .formatted(
                                goal.nodes(),
                                way == Direction.UP ? "behind" : "ahead of",
                                goal.version(),
                                Words.some(lagging)));
    }

    /** A node group's next node gets the node group's version, regardless of its current nodes. */
    private static Optional<String> laggingGroup(Goal.KubeletsAt goal, Direction way, Snapshot snapshot) {
        return snapshot.eks().nodegroups().stream()
                .filter(group -> NodeSet.nodegroup(group.name()).equals(goal.nodes()))
                .filter(group -> !group.amiType().isCustom() && way.fallsShort(group.version(), goal.version()))
                .map(group ->
                        "Node group %s is at %s, not %s.".formatted(group.name(), group.version(), goal.version()))
                .findFirst();
    }

    private static Optional<String> shortfall(Goal.AddonAt goal, Direction way, Snapshot snapshot) {
        if (!snapshot.wasRead(Source.Type.ADDONS)) {
            // The add-on could not be read, which is reported separately. It is not known to be missing.
            return Optional.empty();
        }
        Optional<Version> managed = snapshot.eks().addon(goal.name()).map(Addon::version);
        Optional<Version> installed = managed.or(() -> DefaultAddon.named(goal.name())
                .flatMap(snapshot.kubernetes()::install)
                .flatMap(install -> install.image().version()));
        if (installed.isEmpty()) {
            return Optional.of("Add-on " + goal.name() + " is missing, or its image has no version.");
        }
        if (way == Direction.DOWN && DefaultAddon.KUBE_PROXY.is(goal.name())) {
            Optional<Version> ahead = RunningKubeProxy.aheadOf(goal.version().asKubeVersion(), snapshot.kubernetes());
            if (ahead.isPresent()) {
                return Optional.of("kube-proxy runs %s, not %s.".formatted(ahead.get(), goal.version()));
            }
        }
        // Upstream's images carry no EKS build number.
        boolean met = managed.isPresent()
                ? !way.fallsShort(managed.get(), goal.version())
                : !way.fallsShort(installed.get().compareRelease(goal.version()), 0);
        return met
                ? Optional.empty()
                : Optional.of("Add-on %s is at %s, not %s.".formatted(goal.name(), installed.get(), goal.version()));
    }
}
