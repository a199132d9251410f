package dev.upshift.sandbox.memory;

import static java.util.Objects.requireNonNull;

import dev.upshift.catalog.Components;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Version;
import dev.upshift.model.controller.AmiChoice;
import dev.upshift.model.controller.KarpenterEvent;
import dev.upshift.model.controller.NodeClaim;
import dev.upshift.model.controller.NodeClass;
import dev.upshift.model.controller.NodePool;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.FeatureUsage;
import dev.upshift.model.kube.Image;
import dev.upshift.model.kube.IntOrPercent;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.Taint;
import dev.upshift.sandbox.fleet.LaunchedNodes;
import dev.upshift.sandbox.spec.Timing;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Simulates Karpenter while one of its pods is serving. It launches nodes for pending pods, and replaces drifted nodes
 * within the NodePool disruption budgets and PDBs.
 */
record Karpenter(Store store, MemoryFleet fleet) {
    private static final Version HASHES_THE_CA = Version.parse("1.12");
    private static final Pattern VERSION_IN_AMI_NAME = Pattern.compile("-(1\\.\\d+)-");
    private static final String DISRUPTED = "karpenter.sh/disrupted";
    private static final int SECONDS_BETWEEN_ROUNDS = 10;

    static String poolOf(Node node) {
        return node.compute() == Compute.KARPENTER
                ? node.label(Node.NODEPOOL_LABEL).orElse("")
                : "";
    }

    /** Rounds follow the clock, so that Karpenter's speed does not depend on how often it is polled. */
    static Instant roundAfter(Instant time) {
        return Instant.ofEpochSecond((time.getEpochSecond() / SECONDS_BETWEEN_ROUNDS + 1) * SECONDS_BETWEEN_ROUNDS);
    }

    void advance() {
        learnNodeTemplates();
        if (servingVersions().isEmpty()) {
            return;
        }
        for (NodePool pool : List.copyOf(store.controllers.pools.values())) {
            drift(pool);
            if (pool.replicas() == null) {
                provision(pool);
            } else {
                keepReplicas(pool, pool.replicas());
            }
        }
    }

    /** Call this when Karpenter's image changes. */
    static void noteUpgrade(Store store, List<Image> before, List<Image> after) {
        if (versionsIn(store, before).anyMatch(version -> version.isBefore(HASHES_THE_CA))
                && versionsIn(store, after).anyMatch(version -> version.isAtLeast(HASHES_THE_CA))) {
            store.controllers.allDriftedAt = store.now;
        }
    }

    private static Stream<Version> versionsIn(Store store, List<Image> images) {
        Components.Component karpenter =
                requireNonNull(store.catalog.components().components().get(Components.KARPENTER));
        return images.stream().filter(karpenter::runsAs).flatMap(image -> image.version().stream());
    }

    private List<Version> servingVersions() {
        return store.controllers.installations.stream()
                .flatMap(installation -> store.pods.of(installation.workload()).stream())
                .filter(stored -> stored.pod().isServing())
                .flatMap(stored -> versionsIn(store, stored.pod().spec().images()))
                .toList();
    }

    private void learnNodeTemplates() {
        List<Node> makes = store.controllers.makes;
        for (Node node : store.nodes.values()) {
            if (!poolOf(node).isEmpty() && makes.stream().noneMatch(make -> isAlike(make, node))) {
                makes.add(node);
            }
        }
    }

    private static boolean isAlike(Node one, Node other) {
        return poolOf(one).equals(poolOf(other))
                && Stream.of(Node.ZONE_LABEL, Node.INSTANCE_TYPE_LABEL)
                        .allMatch(key -> one.label(key).equals(other.label(key)));
    }

    List<NodeClaim> claims() {
        return store.controllers.pools.values().stream()
                .flatMap(pool -> new PoolRoom(store, pool)
                        .nodes().stream()
                                .map(node -> new NodeClaim(
                                        node.name(),
                                        pool.name(),
                                        node.name(),
                                        node.createdAt(),
                                        isDrifted(node, pool),
                                        isLeaving(node),
                                        null)))
                .toList();
    }

    /** Returns the events that Karpenter would be repeating now. */
    List<KarpenterEvent> events() {
        List<KarpenterEvent> events = new ArrayList<>();
        for (NodePool pool : store.controllers.pools.values()) {
            List<Node> nodes = new PoolRoom(store, pool).nodes();
            if (allowedBy(pool, nodes) == 0) {
                events.add(blocked(
                        pool.ref(), "No allowed disruptions for disruption reason Drifted due to blocking budget"));
            }
            nodes.stream()
                    .filter(node -> !isLeaving(node) && isDrifted(node, pool))
                    .forEach(node -> obstacle(node, pool)
                            .ifPresent(why -> events.add(blocked(ObjectKind.NODE_CLAIM.named(node.name()), why))));
        }
        return events;
    }

    private KarpenterEvent blocked(ObjectRef about, String message) {
        return new KarpenterEvent(about, KarpenterEvent.DISRUPTION_BLOCKED, message, store.now);
    }

    private void drift(NodePool pool) {
        PoolRoom room = new PoolRoom(store, pool);
        List<Node> nodes = room.nodes();
        List<Node> leaving = nodes.stream().filter(Karpenter::isLeaving).toList();
        leaving.stream()
                .filter(node -> fleet.evictPods(node.name(), false).isEmpty())
                .forEach(node -> fleet.remove(node.name()));
        int places = allowedBy(pool, nodes) - leaving.size();
        for (Node old : nodes) {
            if (places > 0
                    && !pool.launchesNothing()
                    && !isLeaving(old)
                    && isDrifted(old, pool)
                    && obstacle(old, pool).isEmpty()) {
                places--;
                if (room.refusal(old).isEmpty()) {
                    fleet.join(launch(old, pool));
                }
                disrupt(old);
            }
        }
    }

    private static int allowedBy(NodePool pool, List<Node> nodes) {
        return (pool.budgets().isEmpty() ? List.of(NodePool.Budget.DEFAULT) : pool.budgets())
                .stream()
                        .filter(budget -> budget.schedule() == null
                                && (budget.reasons().isEmpty()
                                        || budget.reasons().contains("Drifted")))
                        .mapToInt(budget -> IntOrPercent.parse(budget.nodes()).roundedUp(nodes.size()))
                        .min()
                        .orElse(nodes.size());
    }

    private static boolean isLeaving(Node node) {
        return node.label(DISRUPTED).isPresent();
    }

    private void disrupt(Node node) {
        Map<String, String> labels = new TreeMap<>(node.labels());
        labels.put(DISRUPTED, "true");
        store.nodes.put(node.name(), node.with(true, Map.copyOf(labels)));
    }

    /** Why it does not begin on a drifted node. It then neither taints the node nor tries an eviction. */
    private Optional<String> obstacle(Node node, NodePool pool) {
        if (store.inventory
                .traits(FeatureUsage.Kind.DO_NOT_DISRUPT_NODE)
                .anyMatch(trait -> trait.object().name().equals(node.name()))) {
            return Optional.of("Disruption is blocked through the \"karpenter.sh/do-not-disrupt\" annotation");
        }
        List<Pod> pods = store.pods.on(node.name()).stream()
                .map(StoredPod::pod)
                .filter(Pod::isActive)
                .toList();
        return pods.stream()
                .filter(pod -> pool.terminationGracePeriod() == null)
                .flatMap(pod -> objection(pod).stream())
                .findFirst()
                .or(() -> new PoolRoom(store, pool)
                        .refusal(node)
                        .filter(why -> pool.replicas() != null
                                || !pods.stream().allMatch(pod -> pod.staysWithNode() || fitsAnotherPool(pod, pool)))
                        .map("Not all pods would schedule, "::concat));
    }

    private Optional<String> objection(Pod pod) {
        if (pod.spec().isDoNotDisruptAt(store.now)) {
            return Optional.of("Pod has \"karpenter.sh/do-not-disrupt\" annotation (Pod="
                    + pod.ref().path() + ")");
        }
        return pod.staysWithNode()
                        || new Evictions(store, new Controllers(store))
                                .refusal(pod)
                                .isEmpty()
                ? Optional.empty()
                : Optional.of("Pdb prevents pod evictions (PodDisruptionBudget="
                        + store.budgets.of(pod).stream()
                                .map(budget -> budget.ref().path())
                                .toList() + ")");
    }

    private boolean fitsAnotherPool(Pod pod, NodePool own) {
        return store.controllers.makes.stream()
                .filter(make -> Matching.suits(make, pod.spec()))
                .anyMatch(make -> {
                    NodePool other = store.controllers.pools.get(poolOf(make));
                    return other != null
                            && !other.equals(own)
                            && other.replicas() == null
                            && new PoolRoom(store, other).refusal(make).isEmpty();
                });
    }

    /** A static NodePool has its number of nodes, whatever pods there are. */
    private void keepReplicas(NodePool pool, int replicas) {
        PoolRoom room = new PoolRoom(store, pool);
        List<Node> staying =
                room.nodes().stream().filter(node -> !isLeaving(node)).toList();
        staying.stream().skip(replicas).forEach(this::disrupt);
        List<Node> makes = store.controllers.makes.stream()
                .filter(make -> poolOf(make).equals(pool.name()))
                .toList();
        for (int count = staying.size(); count < replicas && !makes.isEmpty(); count++) {
            Node make = makes.get(count % makes.size());
            if (room.refusal(make).isEmpty()) {
                fleet.join(launch(make, pool));
            }
        }
    }

    private boolean isDrifted(Node node, NodePool pool) {
        Instant allDriftedAt = store.controllers.allDriftedAt;
        boolean knowsVersion = !store.ago(Timing.DRIFT_DELAY).isBefore(store.server.servesAt());
        return (allDriftedAt != null && node.createdAt().isBefore(allDriftedAt))
                || (knowsVersion && !kubeletFor(node, pool).equals(node.kubelet()));
    }

    /** An AMI that is named by its id, or in a way that tells no version, stays what it was. So does that of an alias that finds none. */
    private KubeVersion kubeletFor(Node like, NodePool pool) {
        NodeClass nodeClass = store.controllers.classes.get(pool.nodeClass());
        if (nodeClass == null || !nodeClass.hasAmiFor(store.server.version()).orElse(true)) {
            return like.kubelet();
        }
        AmiChoice amis = nodeClass.amis();
        return amis.alias().isPresent()
                ? store.server.version()
                : amis.terms().stream()
                        .flatMap(term -> VERSION_IN_AMI_NAME
                                .matcher(term.path("name").asString(""))
                                .results())
                        .map(found -> KubeVersion.parse(found.group(1)))
                        .findFirst()
                        .orElse(like.kubelet());
    }

    private void provision(NodePool pool) {
        for (Node make : List.copyOf(store.controllers.makes)) {
            if (poolOf(make).equals(pool.name())
                    && store.pods.unplaced().stream()
                            .anyMatch(waiting ->
                                    Matching.suits(make, waiting.pod().spec()))
                    && new PoolRoom(store, pool).refusal(make).isEmpty()) {
                Node node = launch(make, pool);
                fleet.join(node);
                if (store.pods.on(node.name()).stream()
                        .allMatch(stored -> stored.pod().staysWithNode())) {
                    fleet.remove(node.name());
                }
            }
        }
    }

    private Node launch(Node like, NodePool pool) {
        String name = store.freeNodeName("ip-karpenter-");
        Map<String, String> labels = LaunchedNodes.labelsOf(like);
        labels.remove(DISRUPTED);
        labels.put(Node.HOSTNAME_LABEL, name);
        List<Taint> taints = LaunchedNodes.taintsOf(like);
        return like.sibling(name, kubeletFor(like, pool), store.now, labels, taints, "containerd://2.1.4");
    }

    static Node forTestPool(Node like, String pool) {
        Map<String, String> labels = new TreeMap<>(like.labels());
        labels.putAll(Map.of(Node.NODEPOOL_LABEL, pool, NodePool.TEST_LABEL, "true"));
        List<Taint> taints = List.of(new Taint(NodePool.TEST_LABEL, "", Taint.Effect.NO_SCHEDULE));
        return like.sibling(like.name(), like.kubelet(), like.createdAt(), labels, taints, like.containerRuntime());
    }
}
