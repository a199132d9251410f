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
import dev.upshift.plan.VersionGoalVisitor;
import dev.upshift.policy.addon.RunningKubeProxy;
import dev.upshift.policy.controller.InstalledComponent;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Checks whether a snapshot meets {@link Goal}s. */
public final class Goals implements VersionGoalVisitor<Optional<String>> {
    private final Direction way;
    private final Evidence evidence;
    private final Snapshot snapshot;

    private Goals(Direction way, Evidence evidence) {
        this.way = way;
        this.evidence = evidence;
        snapshot = evidence.snapshot();
    }

    /** The goals of a cluster in which every node is at the control plane's version. */
    public static List<Goal> atControlPlaneVersion(Evidence evidence) {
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
        return goal.accept(new Goals(Direction.UP, evidence));
    }

    @Override
    public Optional<String> back(Goal.Back goal) {
        return goal.to().accept(new Goals(Direction.DOWN, evidence));
    }

    @Override
    public Optional<String> condition(Goal.Condition goal) {
        throw new IllegalArgumentException("A snapshot does not show " + goal + ".");
    }

    @Override
    public Optional<String> componentAt(Goal.ComponentAt goal) {
        return Optional.ofNullable(InstalledComponent.oldestIn(snapshot, evidence.catalog())
                        .get(goal.name()))
                .filter(found -> found.version() != null && found.version().precedes(goal.version()))
                .map(found -> "%s runs %s %s, not %s."
                        .formatted(found.object(), goal.name(), found.version(), goal.version()));
    }

    @Override
    public Optional<String> controlPlaneAt(Goal.ControlPlaneAt goal) {
        KubeVersion wanted = goal.version();
        KubeVersion reported = snapshot.cluster().version();
        if (way.fallsShort(reported, wanted)) {
            return Optional.of("EKS reports the control plane at %s, not %s.".formatted(reported, wanted));
        }
        return Optional.ofNullable(snapshot.kubernetes().serverVersion())
                .filter(server -> way.fallsShort(server, wanted))
                .map(server -> "The API server answers as %s, not %s.".formatted(server, wanted));
    }

    @Override
    public Optional<String> kubeletsAt(Goal.KubeletsAt goal) {
        List<String> lagging = evidence.nodesOf(goal.nodes()).stream()
                .filter(node -> way.fallsShort(node.kubelet(), goal.version()))
                .map(node -> node.name() + " (" + node.kubelet() + ")")
                .toList();
        if (!lagging.isEmpty()) {
            String side = way == Direction.UP ? "behind" : "ahead of";
            return Optional.of(
                    "Kubelets of %s are %s %s: %s.".formatted(goal.nodes(), side, goal.version(), Words.some(lagging)));
        }
        // A node group's next node gets the node group's version, regardless of its current nodes.
        return evidence.groupOf(goal.nodes())
                .filter(group -> !group.amiType().isCustom() && way.fallsShort(group.version(), goal.version()))
                .map(group ->
                        "Node group %s is at %s, not %s.".formatted(group.name(), group.version(), goal.version()));
    }

    @Override
    public Optional<String> addonAt(Goal.AddonAt goal) {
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

    @Override
    public Optional<String> imageAt(Goal.ImageAt goal) {
        return kubeletsAt(goal.bare())
                .or(() -> snapshot.eks()
                        .nodegroup(goal.nodegroup())
                        .flatMap(group -> goal.image().shortfallIn(group, List.of())));
    }
}
