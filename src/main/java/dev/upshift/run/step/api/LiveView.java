package dev.upshift.run.step.api;

import static java.util.Objects.requireNonNull;

import dev.upshift.catalog.Catalog;
import dev.upshift.check.Evidence;
import dev.upshift.check.rollback.Recovery;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Source;
import dev.upshift.model.UnreadableSource;
import dev.upshift.model.Version;
import dev.upshift.model.aws.ec2.ScalingGroup;
import dev.upshift.model.aws.ec2.SelfManagedGroup;
import dev.upshift.model.controller.NodePool;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.Inventory;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.PodTemplateOwner;
import dev.upshift.model.kube.Workload;
import dev.upshift.model.snapshot.Baseline;
import dev.upshift.model.snapshot.BeforeUpgrade;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.observe.Observer;
import dev.upshift.observe.UpdateHistory;
import dev.upshift.observe.UpgradeRecords;
import dev.upshift.plan.Direction;
import dev.upshift.plan.DrainTarget;
import dev.upshift.plan.Plan;
import dev.upshift.policy.scheduling.FargateProfiles;
import dev.upshift.port.PortException;
import dev.upshift.port.ReadPorts;
import dev.upshift.run.health.WorkloadWatch;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the cluster's current state. Reads are cached and shared between steps until {@link #forget} is called. */
public final class LiveView implements WorkloadWatch.Source {
    private static final Duration INVENTORY_MAX_AGE = Duration.ofSeconds(30);

    private final Plan plan;
    private final ReadPorts ports;
    private final Catalog catalog;
    private final LocalDate today;
    private final Observer observer;
    private final Map<String, List<Pod>> podsByNamespace = new HashMap<>();
    private Baseline baseline;
    private @Nullable List<Node> nodes;
    private @Nullable List<Pod> pods;
    private @Nullable Map<ObjectRef, Workload> workloads;
    private Snapshot.@Nullable Eks eks;
    private @Nullable Snapshot present;
    private @Nullable Evidence evidence;
    private @Nullable CachedInventory cached;
    private @Nullable BeforeUpgrade beforeUpgrade;

    private record CachedInventory(List<Inventory.Part> parts, Inventory inventory, Instant readAt) {}

    public LiveView(Plan plan, ReadPorts ports, Catalog catalog, LocalDate today) {
        this.plan = plan;
        this.ports = ports;
        this.catalog = catalog;
        this.today = today;
        observer = new Observer(ports, plan.target());
        baseline = plan.baseline();
    }

    /** The plan's, until a stage has begun. */
    @Override
    public Baseline baseline() {
        return baseline;
    }

    public void expect(Baseline health) {
        baseline = health;
        evidence = null;
    }

    /** Clears the cache. Call it after a change, and after time has passed. */
    public void forget() {
        nodes = null;
        pods = null;
        workloads = null;
        eks = null;
        present = null;
        evidence = null;
        podsByNamespace.clear();
    }

    @Override
    public List<Node> nodes() {
        if (nodes == null) {
            nodes = ports.kube().nodes();
        }
        return nodes;
    }

    @Override
    public List<Pod> pods() {
        if (pods == null) {
            pods = ports.kube().pods();
        }
        return pods;
    }

    @Override
    public Map<ObjectRef, Workload> workloads() {
        if (workloads == null) {
            workloads =
                    ports.kube().workloads().stream().collect(Collectors.toMap(Workload::ref, workload -> workload));
        }
        return workloads;
    }

    /** The oldest version of the component in any workload's pod template. */
    public Optional<Version> versionOf(String component) {
        return versionOf(component, workloads().values().stream());
    }

    public Optional<Version> versionOf(String component, Stream<Workload> among) {
        return Optional.ofNullable(catalog.components().components().get(component)).stream()
                .flatMap(known -> among.flatMap(workload -> workload.template().images().stream())
                        .filter(known::runsAs))
                .flatMap(image -> image.version().stream())
                .min(Comparator.naturalOrder());
    }

    public List<Node> nodesOfGroup(String nodegroup) {
        return nodes().stream().filter(node -> node.isIn(nodegroup)).toList();
    }

    public List<Node> nodesOfPool(String nodePool) {
        return nodes().stream()
                .filter(node -> node.compute() == Compute.KARPENTER
                        && nodePool.equals(node.labels().get(Node.NODEPOOL_LABEL)))
                .toList();
    }

    public Optional<NodePool> nodePool(String name) {
        return ports.karpenter().nodePools().stream()
                .filter(pool -> pool.name().equals(name))
                .findFirst();
    }

    /** The instances that Auto Scaling lists, including those that never joined the cluster or have left it. */
    public List<ScalingGroup.Member> instancesOf(String nodegroup) {
        return ports.autoScaling()
                .scalingGroup(nodegroup)
                .map(ScalingGroup::instances)
                .orElse(List.of());
    }

    /** The pods that still use node resources, including those that are terminating. */
    @Override
    public List<Pod> podsOf(ObjectRef controller) {
        return podsIn(requireNonNull(controller.namespace())).stream()
                .filter(pod -> pod.isPresent() && controller.equals(pod.controllerOrSelf()))
                .toList();
    }

    public Optional<? extends PodTemplateOwner> templated(ObjectRef ref) {
        return ref.is(ObjectKind.CRON_JOB)
                ? ports.kube().cronJobs().stream()
                        .filter(job -> job.ref().equals(ref))
                        .findFirst()
                : ports.kube().workload(ref);
    }

    public List<Node> nodesOf(DrainTarget pool) {
        if (pool instanceof DrainTarget.Drifted drifted) {
            return nodesOfPool(drifted.nodePool()).stream()
                    .filter(node -> node.kubelet().isBefore(drifted.kubelet()))
                    .toList();
        }
        if (pool instanceof DrainTarget.Outdated outdated) {
            Set<String> old = ports.autoScaling().selfManagedGroup(outdated.scalingGroup()).stream()
                    .flatMap(group -> group.instances().stream())
                    .filter(instance -> !instance.isAt(outdated.templateVersion()))
                    .map(SelfManagedGroup.Member::id)
                    .collect(Collectors.toSet());
            return nodes().stream()
                    .filter(node -> old.contains(node.instanceId()))
                    .toList();
        }
        return nodesOfGroup(requireNonNull(pool.nodes().name())).stream()
                .filter(node -> !(pool instanceof DrainTarget.ChosenForCanary)
                        || node.label(Node.CANARY_MARK).isPresent())
                .toList();
    }

    /** The pods that would be terminated with these nodes, and that a drain moves. */
    public List<Pod> podsToDrainFrom(List<Node> hosts) {
        Set<String> names = hosts.stream().map(Node::name).collect(Collectors.toSet());
        return hosts.isEmpty()
                ? List.of()
                : pods().stream()
                        .filter(pod -> names.contains(pod.node()) && pod.isPresent() && !pod.staysWithNode())
                        .toList();
    }

    public List<Pod> podsOnProfile(String profile) {
        FargateProfiles profiles = new FargateProfiles(ports.eks().fargateProfiles(), nodes());
        return pods().stream()
                .filter(pod -> !pod.staysWithNode() && profiles.has(profile, pod))
                .toList();
    }

    public List<Pod> podsIn(String namespace) {
        return podsByNamespace.computeIfAbsent(namespace, ports.kube()::podsIn);
    }

    public UpgradeRecords upgradeRecords() {
        return new UpgradeRecords(ports.backups(), history());
    }

    /** In a rollback, what the upgrade that it undoes has recorded. */
    public Optional<BeforeUpgrade> beforeUpgrade() {
        if (beforeUpgrade == null && plan.direction() == Direction.DOWN) {
            beforeUpgrade =
                    upgradeRecords().ofLastUpgradeTo(plan.origin().version()).orElse(null);
        }
        return Optional.ofNullable(beforeUpgrade);
    }

    /** As {@link #evidence}. A rollback also has to restore the health from before the upgrade. */
    public Evidence evidenceToVerify() {
        return beforeUpgrade()
                .map(before -> new Evidence(present(), catalog, today, baseline.plus(before.baseline())))
                .orElseGet(this::evidence);
    }

    /** At the end of a rollback. */
    public Recovery recovery() {
        Baseline expected =
                beforeUpgrade().map(before -> baseline.plus(before.baseline())).orElse(null);
        return Recovery.of(new Evidence(present(), catalog, today, expected));
    }

    public UpdateHistory history() {
        return observer.history();
    }

    /** @throws UnreadableSourcesException as {@link #evidence} does */
    public Snapshot.Eks eks() {
        if (eks == null) {
            eks = complete(observer.eksOnly()).eks();
        }
        return eks;
    }

    /**
     * @throws UnreadableSourcesException if a source could not be read, unless it is inessential and the plan did
     *     without it too
     */
    public Evidence evidence() {
        if (evidence == null) {
            evidence = new Evidence(present(), catalog, today, baseline);
        }
        return evidence;
    }

    private Snapshot present() {
        if (present == null) {
            present = complete(observer.present());
            eks = present.eks();
        }
        return present;
    }

    /** As {@link #evidence}, with these parts of the inventory. They are slow to read, so a gate that waits keeps them a while. */
    public Evidence evidence(List<Inventory.Part> parts) {
        Snapshot snapshot = present();
        Instant now = ports.clock().now();
        if (cached == null
                || !cached.parts().containsAll(parts)
                || now.isAfter(cached.readAt().plus(INVENTORY_MAX_AGE))) {
            Inventory inventory = observer.inventory(parts);
            complete(snapshot.with(inventory));
            cached = new CachedInventory(parts, inventory, now);
        }
        return new Evidence(snapshot.with(cached.inventory()), catalog, today, baseline, nodePoolsOf(snapshot));
    }

    /** A NodePool can only make a finding milder, so a role that may not read them loses nothing else. */
    private List<NodePool> nodePoolsOf(Snapshot snapshot) {
        if (snapshot.kubernetes().nodes().stream().noneMatch(node -> node.compute() == Compute.KARPENTER)) {
            return List.of();
        }
        return PortException.ifPermitted(ports.karpenter()::nodePools).orElse(List.of());
    }

    public boolean mayDoWithout(Source source) {
        return !source.type().isEssential()
                && plan.unread().stream().anyMatch(listed -> listed.source().equals(source));
    }

    private Snapshot complete(Snapshot snapshot) {
        List<UnreadableSource> missing = snapshot.unread().stream()
                .filter(entry -> !mayDoWithout(entry.source()))
                .toList();
        if (!missing.isEmpty()) {
            throw new UnreadableSourcesException(missing);
        }
        return snapshot;
    }
}
