package dev.upshift.plan.planner.draft;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.Version;
import dev.upshift.model.aws.Addon;
import dev.upshift.model.aws.AddonVersion;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.UpdateConfig;
import dev.upshift.model.aws.ec2.LaunchTemplateVersion;
import dev.upshift.model.controller.ControllerState;
import dev.upshift.model.kube.AddonInstall;
import dev.upshift.model.kube.DisruptionBudget;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.kube.NodeSets;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.PodTemplateOwner;
import dev.upshift.model.kube.Workload;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.model.snapshot.SnapshotDetails;
import dev.upshift.plan.Direction;
import dev.upshift.policy.network.Headroom;
import dev.upshift.policy.network.Surge;
import dev.upshift.policy.scheduling.Placement;
import dev.upshift.policy.scheduling.Selectors;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Indexes a snapshot and the settings by the things that a plan updates: node sets, add-ons and workloads.
 *
 * @param nodes in order, including empty managed node groups
 * @param addons sorted by name
 */
public record ClusterIndex(
        Snapshot snapshot,
        PlanInputs inputs,
        Direction direction,
        Placement placement,
        List<IndexedNodes> nodes,
        List<IndexedAddon> addons,
        Map<ObjectRef, Workload> workloads,
        Map<String, List<DisruptionBudget>> budgetsByNamespace) {

    public static ClusterIndex of(Snapshot snapshot, PlanInputs inputs, Direction direction) {
        Snapshot.Kubernetes kubernetes = snapshot.kubernetes();
        Map<ObjectRef, Workload> workloads = new HashMap<>();
        kubernetes.workloads().forEach(workload -> workloads.put(workload.ref(), workload));
        return new ClusterIndex(
                snapshot,
                inputs,
                direction,
                new Placement(kubernetes.claims()),
                indexNodes(snapshot),
                indexAddons(snapshot, inputs.settings(), direction),
                workloads,
                kubernetes.budgets().stream().collect(Collectors.groupingBy(DisruptionBudget::namespace)));
    }

    public SnapshotDetails details() {
        return snapshot.detailsOrUnknown();
    }

    public ControllerState controllers() {
        return details().controllersOrNone();
    }

    /** Deployments, StatefulSets and CronJobs, in order. */
    public List<PodTemplateOwner> movable() {
        return Stream.<PodTemplateOwner>concat(
                        workloads.values().stream().filter(workload -> workload.kind() != Workload.Kind.DAEMON_SET),
                        details().cronJobs().stream())
                .sorted(Comparator.comparing((PodTemplateOwner one) -> one.ref().path())
                        .thenComparing(PodTemplateOwner::ref))
                .toList();
    }

    /** @throws UpshiftException if there is none of that name */
    public Nodegroup requireGroup(String name) {
        List<String> known = groups().stream().map(Nodegroup::name).toList();
        return snapshot.eks().nodegroup(name).orElseThrow(() -> PlanRefusals.noSuch("managed node group", name, known));
    }

    public IndexedNodes nodesOf(Nodegroup group) {
        return nodes.stream()
                .filter(set -> set.set().equals(NodeSet.nodegroup(group.name())))
                .findFirst()
                .orElseThrow();
    }

    public Pins pins() {
        return Pins.of(options());
    }

    public PlanOptions options() {
        return inputs.options();
    }

    /** Returns the managed node groups, in order. */
    public List<Nodegroup> groups() {
        return nodes.stream().flatMap(set -> Stream.ofNullable(set.group())).toList();
    }

    public List<String> instanceTypesOf(Nodegroup group) {
        return Headroom.instanceTypesOf(
                group, snapshot.eks(), snapshot.kubernetes().nodes());
    }

    /** Upshift may change Helm's workloads, because a restart or temporary scaling affects nothing that Helm tracks. */
    public Owner ownerOf(PodTemplateOwner workload) {
        return settings()
                .ownerOf(workload.ref())
                .orElse(workload.owner().installsWithHelm() ? Owner.UPSHIFT : workload.owner());
    }

    public Settings settings() {
        return inputs.settings();
    }

    public KubeVersion version() {
        return snapshot.cluster().version();
    }

    public Optional<Workload> workload(ObjectRef ref) {
        return Optional.ofNullable(workloads.get(ref));
    }

    public List<DisruptionBudget> budgetsOf(Workload workload) {
        return budgetsByNamespace.getOrDefault(workload.namespace(), List.of()).stream()
                .filter(budget -> Selectors.covers(budget, workload))
                .toList();
    }

    public Optional<LaunchTemplateVersion> templateVersion(Nodegroup.Template template) {
        return snapshot.eks().launchTemplates().stream()
                .filter(found -> found.templateId().equals(template.id()) && found.version() == template.version())
                .findFirst();
    }

    /** AWS resources have no reliable owner marker, so only the settings can name an owner. */
    public Owner ownerOf(ObjectRef resource) {
        return settings().ownerOfAws(resource);
    }

    /**
     * Returns the update configuration for the node group update: its own, unless the user asks for another. EKS does
     * not let maxUnavailable exceed the maximum size.
     */
    public UpdateConfig configDuringUpdate(Nodegroup group) {
        Integer wanted = settings().group(group.name()).maxUnavailable();
        UpdateConfig own = group.updateConfig();
        if (ownerOf(group.ref()) != Owner.UPSHIFT) {
            return own;
        }
        UpdateConfig.Strategy strategy =
                options().minimalSurge().contains(group.name()) ? UpdateConfig.Strategy.MINIMAL : own.strategy();
        return wanted == null
                ? new UpdateConfig(own.maxUnavailable(), own.maxUnavailablePercentage(), strategy)
                : new UpdateConfig(Math.min(wanted, Math.max(1, group.scaling().max())), null, strategy);
    }

    public int surgeOf(Nodegroup group) {
        return Surge.of(group, snapshot.capacity().subnets(), configDuringUpdate(group));
    }

    private static List<IndexedNodes> indexNodes(Snapshot snapshot) {
        Snapshot.Kubernetes kubernetes = snapshot.kubernetes();
        Map<String, List<Pod>> podsByNode = new HashMap<>();
        for (Pod pod : kubernetes.pods()) {
            if (pod.node() != null && pod.isActive() && !pod.staysWithNode()) {
                podsByNode
                        .computeIfAbsent(pod.node(), unused -> new ArrayList<>())
                        .add(pod);
            }
        }
        Map<NodeSet, List<Node>> sets = new TreeMap<>(NodeSets.of(kubernetes.nodes(), kubernetes.pods()));
        Map<NodeSet, Nodegroup> groups = new HashMap<>();
        for (Nodegroup group : snapshot.eks().nodegroups()) {
            groups.put(NodeSet.nodegroup(group.name()), group);
            sets.putIfAbsent(NodeSet.nodegroup(group.name()), List.of());
        }
        return sets.entrySet().stream()
                .map(set -> indexed(set.getKey(), set.getValue(), groups.get(set.getKey()), podsByNode))
                .toList();
    }

    private static IndexedNodes indexed(
            NodeSet set, List<Node> members, @Nullable Nodegroup group, Map<String, List<Pod>> podsByNode) {
        List<KubeVersion> kubelets =
                members.stream().map(Node::kubelet).collect(Collectors.toCollection(ArrayList::new));
        // A node group's version is that of the next node it launches. With a custom AMI, it is only a guess.
        if (group != null && (members.isEmpty() || !group.amiType().isCustom())) {
            kubelets.add(group.version());
        }
        List<Pod> pods = members.stream()
                .flatMap(node -> podsByNode.getOrDefault(node.name(), List.of()).stream())
                .toList();
        return new IndexedNodes(set, members.size(), Collections.min(kubelets), Collections.max(kubelets), pods, group);
    }

    private static List<IndexedAddon> indexAddons(Snapshot snapshot, Settings settings, Direction direction) {
        Map<String, IndexedAddon> byName = new TreeMap<>();
        for (AddonInstall install : snapshot.kubernetes().defaultAddons()) {
            String name = install.addon().addonName();
            Version version = install.image().version().orElse(null);
            Owner owner = settings.ownerOf(install);
            byName.put(
                    name,
                    new IndexedAddon(
                            name, version, owner, null, install, reachable(snapshot, direction, name, version)));
        }
        for (Addon addon : snapshot.eks().addons()) {
            String name = addon.name();
            AddonInstall install = DefaultAddon.named(name)
                    .flatMap(snapshot.kubernetes()::install)
                    .orElse(null);
            Owner owner = settings.ownerOfAws(addon.ref());
            List<AddonVersion> builds = reachable(snapshot, direction, name, addon.version());
            byName.put(name, new IndexedAddon(name, addon.version(), owner, addon, install, builds));
        }
        return List.copyOf(byName.values());
    }

    private static List<AddonVersion> reachable(
            Snapshot snapshot, Direction direction, String addon, @Nullable Version installed) {
        return snapshot.offerings().versionsOf(addon).stream()
                .filter(offered -> direction == Direction.DOWN
                        || installed == null
                        || offered.version().isAtLeast(installed))
                .toList();
    }
}
