package dev.upshift.check;

import static java.util.stream.Collectors.groupingBy;

import dev.upshift.catalog.Catalog;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.controller.NodePool;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.DisruptionBudget;
import dev.upshift.model.kube.Inventory;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.kube.NodeSets;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.PodSpec;
import dev.upshift.model.kube.Service;
import dev.upshift.model.kube.Workload;
import dev.upshift.model.snapshot.Baseline;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.policy.network.SubnetRoom;
import dev.upshift.policy.scheduling.Drains;
import dev.upshift.policy.scheduling.OperatedPods;
import dev.upshift.policy.scheduling.Placement;
import dev.upshift.policy.scheduling.Restarts;
import dev.upshift.policy.scheduling.Selectors;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The input of the rules: a snapshot, indexed once so that no rule has to search it for each node or pod. */
public final class Evidence {
    private final Snapshot snapshot;
    private final Catalog catalog;
    private final LocalDate today;
    private final @Nullable Baseline baseline;
    private final Set<ObjectRef> healthyBefore;
    private final Placement placement;
    private final List<NodePool> nodePools;
    private final SortedMap<NodeSet, List<Node>> nodeSets;
    private final Map<String, List<Pod>> podsByNode;
    private final Map<ObjectRef, List<Pod>> podsByWorkload;
    private final Map<String, List<DisruptionBudget>> budgetsByNamespace;
    private final Map<ObjectRef, Workload> workloads = new HashMap<>();
    private final Map<Labelling, List<DisruptionBudget>> budgetsByLabelling = new HashMap<>();

    private final List<Pod> terminatingPods;
    private final Map<String, List<Pod>> podsByNamespace;
    private @Nullable OperatedPods operated;
    private @Nullable Map<String, List<Service>> servicesByNamespace;

    private record Labelling(String namespace, Map<String, String> labels) {}

    /** @param baseline what was healthy when the plan was made; missing where there is no plan */
    public Evidence(Snapshot snapshot, Catalog catalog, LocalDate today, @Nullable Baseline baseline) {
        this(
                snapshot,
                catalog,
                today,
                baseline,
                snapshot.detailsOrUnknown().controllersOrNone().nodePools());
    }

    /** For a gate, whose snapshot has no surroundings. */
    public Evidence(
            Snapshot snapshot,
            Catalog catalog,
            LocalDate today,
            @Nullable Baseline baseline,
            List<NodePool> nodePools) {
        this.nodePools = nodePools;
        this.snapshot = snapshot;
        this.catalog = catalog;
        this.today = today;
        this.baseline = baseline;
        Snapshot.Kubernetes objects = snapshot.kubernetes();
        // Set.copyOf probes linearly, which is slow for thousands of names that differ by a digit.
        healthyBefore = baseline == null ? Set.of() : new HashSet<>(baseline.healthy());
        placement = new Placement(objects.claims());
        nodeSets = NodeSets.of(objects.nodes(), objects.pods());
        budgetsByNamespace = objects.budgets().stream().collect(groupingBy(DisruptionBudget::namespace));
        List<Pod> active = objects.pods().stream().filter(Pod::isActive).toList();
        podsByNode = active.stream().filter(pod -> pod.node() != null).collect(groupingBy(Pod::node));
        podsByWorkload = active.stream().collect(groupingBy(Pod::workload));
        terminatingPods = objects.pods().stream().filter(Pod::terminating).toList();
        podsByNamespace = active.stream().collect(groupingBy(Pod::namespace));
        objects.workloads().forEach(workload -> workloads.put(workload.ref(), workload));
    }

    public Snapshot snapshot() {
        return snapshot;
    }

    public Catalog catalog() {
        return catalog;
    }

    public LocalDate today() {
        return today;
    }

    public Optional<Baseline> baseline() {
        return Optional.ofNullable(baseline);
    }

    public boolean wasHealthy(ObjectRef object) {
        return healthyBefore.contains(object);
    }

    /** Without a plan, everything is expected to be healthy; with one, only what was. */
    public boolean expectsHealthy(ObjectRef object) {
        return baseline == null || wasHealthy(object);
    }

    public SortedMap<NodeSet, List<Node>> nodeSets() {
        return nodeSets;
    }

    public List<Node> nodesOf(NodeSet set) {
        return nodeSets.getOrDefault(set, List.of());
    }

    /** By {@link Pod#workload()}. */
    public List<Pod> podsOf(ObjectRef workload) {
        return podsByWorkload.getOrDefault(workload, List.of());
    }

    public List<Pod> podsIn(String namespace) {
        return podsByNamespace.getOrDefault(namespace, List.of());
    }

    public List<Pod> terminatingPods() {
        return terminatingPods;
    }

    public Stream<Pod> heldByFinalizers(Node node) {
        return terminatingPods.stream()
                .filter(pod -> pod.spec().has(PodSpec.Mark.HELD_BY_FINALIZER)
                        && node.name().equals(pod.node()));
    }

    public Inventory inventory() {
        return snapshot.inventory();
    }

    public KubeVersion version() {
        return snapshot.cluster().version();
    }

    public Stream<Node> schedulableNodes() {
        return snapshot.kubernetes().nodes().stream().filter(node -> node.ready() && !node.cordoned());
    }

    /** Whether Karpenter or Auto Mode has nodes, and so can launch more for pending pods. */
    public boolean launchesOnDemand() {
        return nodeSets.keySet().stream()
                .anyMatch(set -> set.compute() == Compute.KARPENTER || set.compute() == Compute.AUTO_MODE);
    }

    public List<Pod> podsOn(Node node) {
        return podsByNode.getOrDefault(node.name(), List.of());
    }

    /** Empty unless the set is a managed group. */
    public Optional<Nodegroup> groupOf(NodeSet set) {
        return snapshot.eks().nodegroups().stream()
                .filter(group -> NodeSet.nodegroup(group.name()).equals(set))
                .findFirst();
    }

    public SubnetRoom subnetRoomOf(Nodegroup group) {
        return new SubnetRoom(snapshot, group, nodesOf(NodeSet.nodegroup(group.name())), this::podsOn);
    }

    public List<NodePool> nodePools() {
        return nodePools;
    }

    /** With a {@code terminationGracePeriod}, Karpenter replaces a drifted node in spite of PDBs and annotations on its pods. */
    public Optional<String> terminationGracePeriodOf(NodeSet set) {
        return nodePools.stream()
                .filter(pool -> NodeSet.karpenterPool(pool.name()).equals(set))
                .flatMap(pool -> Stream.ofNullable(pool.terminationGracePeriod()))
                .findFirst();
    }

    public OperatedPods operated() {
        if (operated == null) {
            operated =
                    new OperatedPods(catalog.operators(), snapshot.kubernetes().pods());
        }
        return operated;
    }

    /** Whether a PDB holds the pod now, and its operator lifts that once the pod's node is cordoned. */
    public boolean awaitsCordon(Pod pod) {
        return budgetsOf(pod).stream().anyMatch(budget -> budget.disruptionsAllowed() == 0)
                && operated().movesOnCordon(pod);
    }

    /** False too where the snapshot has no Services. */
    public boolean isBehindService(Pod pod) {
        if (servicesByNamespace == null) {
            servicesByNamespace =
                    snapshot.detailsOrUnknown().services().stream().collect(groupingBy(Service::namespace));
        }
        return servicesByNamespace.getOrDefault(pod.namespace(), List.of()).stream()
                .anyMatch(service -> service.selects(pod));
    }

    /** The pods that must leave when the set's nodes go: all but DaemonSets' and mirror pods. */
    public Stream<Pod> movingPodsOf(NodeSet set) {
        return nodesOf(set).stream().flatMap(node -> podsOn(node).stream()).filter(pod -> !pod.staysWithNode());
    }

    /** The pods whose eviction is subject to PDBs. A Pending pod is deleted regardless of them. */
    public Stream<Pod> evictedBy(NodeReplacement update) {
        return update.evicts() ? movingPodsOf(update.nodes()).filter(pod -> isEvicted(update, pod)) : Stream.empty();
    }

    public boolean isEvictedBy(NodeReplacement update, Pod pod) {
        return update.evicts()
                && !pod.staysWithNode()
                && isEvicted(update, pod)
                && nodesOf(update.nodes()).stream().anyMatch(node -> node.name().equals(pod.node()));
    }

    private boolean isEvicted(NodeReplacement update, Pod pod) {
        return pod.phase() != Pod.Phase.PENDING && !(update.isOwnDrain() && isSurged(pod));
    }

    /** A rollout strategy without surge is changed for the drain, unless a GitOps tool would change it back. */
    private boolean isSurged(Pod pod) {
        return workload(pod.controllerOrSelf())
                .filter(workload -> Drains.needsSurge(workload, placement))
                .filter(workload -> Restarts.podsDownAtOnce(workload) == 0
                        || workload.owner() == Owner.UPSHIFT
                        || workload.owner().installsWithHelm())
                .isPresent();
    }

    public Placement placement() {
        return placement;
    }

    public List<DisruptionBudget> budgetsIn(String namespace) {
        return budgetsByNamespace.getOrDefault(namespace, List.of());
    }

    public List<DisruptionBudget> budgetsOf(Pod pod) {
        return budgetsByLabelling.computeIfAbsent(
                new Labelling(pod.namespace(), pod.labels()),
                unused -> budgetsIn(pod.namespace()).stream()
                        .filter(budget -> Selectors.covers(budget, pod))
                        .toList());
    }

    public Optional<Workload> workload(ObjectRef ref) {
        return Optional.ofNullable(workloads.get(ref));
    }
}
