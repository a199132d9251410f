package dev.upshift.sandbox.memory;

import static java.util.Objects.requireNonNull;

import dev.upshift.catalog.Catalog;
import dev.upshift.catalog.Components;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Version;
import dev.upshift.model.controller.AmiChoice;
import dev.upshift.model.controller.NodeClass;
import dev.upshift.model.controller.NodePool;
import dev.upshift.model.kube.Amount;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.Image;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.PodSpec;
import dev.upshift.model.kube.Taint;
import dev.upshift.sandbox.spec.Timing;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Karpenter, while one of its pods serves: it launches nodes for pods that wait, and replaces drifted ones within the budgets. */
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

    /** By the clock, so that its pace does not depend on how often anyone looks. */
    static Instant roundAfter(Instant time) {
        return Instant.ofEpochSecond((time.getEpochSecond() / SECONDS_BETWEEN_ROUNDS + 1) * SECONDS_BETWEEN_ROUNDS);
    }

    void advance() {
        learnMakes();
        if (servingVersions().isEmpty()) {
            return;
        }
        for (NodePool pool : List.copyOf(store.controllers.pools.values())) {
            drift(pool);
            provision(pool);
        }
    }

    /** To be told when its image changes. */
    static void noteUpgrade(Store store, List<Image> before, List<Image> after) {
        if (versionsIn(before).anyMatch(version -> version.isBefore(HASHES_THE_CA))
                && versionsIn(after).anyMatch(version -> version.isAtLeast(HASHES_THE_CA))) {
            store.controllers.allDriftedAt = store.now;
        }
    }

    private static Stream<Version> versionsIn(List<Image> images) {
        Components.Component karpenter =
                requireNonNull(Catalog.bundled().components().components().get(Components.KARPENTER));
        return images.stream().filter(karpenter::runsAs).flatMap(image -> image.version().stream());
    }

    private List<Version> servingVersions() {
        return store.controllers.installations.stream()
                .flatMap(installation -> store.pods.of(installation.workload()).stream())
                .filter(stored -> stored.pod().isServing())
                .flatMap(stored -> versionsIn(stored.pod().spec().images()))
                .toList();
    }

    private void learnMakes() {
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

    private void drift(NodePool pool) {
        List<Node> nodes = store.nodes.values().stream()
                .filter(node -> poolOf(node).equals(pool.name()))
                .toList();
        List<Node> leaving =
                nodes.stream().filter(node -> node.label(DISRUPTED).isPresent()).toList();
        leaving.stream()
                .filter(node -> fleet.evictPods(node.name(), false).isEmpty())
                .forEach(node -> fleet.remove(node.name()));
        int allowed = (pool.budgets().isEmpty() ? List.of(NodePool.Budget.DEFAULT) : pool.budgets())
                .stream()
                        .filter(budget -> budget.schedule() == null
                                && (budget.reasons().isEmpty()
                                        || budget.reasons().contains("Drifted")))
                        .mapToInt(budget -> Amount.parse(budget.nodes()).roundedUp(nodes.size()))
                        .min()
                        .orElse(nodes.size());
        nodes.stream()
                .filter(node -> !pool.launchesNothing()
                        && !leaving.contains(node)
                        && isDrifted(node, pool)
                        && !isMarked(node, pool))
                .limit(Math.max(0, allowed - leaving.size()))
                .toList()
                .forEach(old -> {
                    fleet.join(launch(old, pool));
                    Map<String, String> labels = new TreeMap<>(old.labels());
                    labels.put(DISRUPTED, "true");
                    store.nodes.put(old.name(), old.with(true, Map.copyOf(labels)));
                });
    }

    private boolean isDrifted(Node node, NodePool pool) {
        Instant allDriftedAt = store.controllers.allDriftedAt;
        boolean knowsVersion = !store.ago(Timing.DRIFT_DELAY).isBefore(store.server.servesAt());
        return (allDriftedAt != null && node.createdAt().isBefore(allDriftedAt))
                || (knowsVersion && !kubeletFor(node, pool).equals(node.kubelet()));
    }

    private boolean isMarked(Node node, NodePool pool) {
        return pool.terminationGracePeriod() == null
                && store.pods.on(node.name()).stream()
                        .anyMatch(stored ->
                                stored.pod().isActive() && stored.pod().spec().has(PodSpec.Mark.DO_NOT_DISRUPT));
    }

    /** An AMI that is named by its id, or in a way that tells no version, stays what it was. */
    private KubeVersion kubeletFor(Node like, NodePool pool) {
        AmiChoice amis = Optional.ofNullable(store.controllers.classes.get(pool.nodeClass()))
                .map(NodeClass::amis)
                .orElse(new AmiChoice(null, List.of()));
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
            if (!pool.launchesNothing()
                    && poolOf(make).equals(pool.name())
                    && store.pods.unplaced().stream()
                            .anyMatch(waiting ->
                                    Matching.suits(make, waiting.pod().spec()))) {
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
        Map<String, String> labels = new TreeMap<>(like.labels());
        List.of(Node.CORDON_MARK, DISRUPTED).forEach(labels::remove);
        labels.put(Node.HOSTNAME_LABEL, name);
        List<Taint> taints = like.taints().stream()
                .filter(taint -> !taint.key().startsWith("node.kubernetes.io/")
                        && !taint.key().equals(DISRUPTED))
                .toList();
        return new Node(
                name,
                kubeletFor(like, pool),
                true,
                false,
                store.now,
                Map.copyOf(labels),
                taints,
                like.allocatable(),
                like.maxPods(),
                like.osImage(),
                "containerd://2.1.4",
                null);
    }

    static Node forTestPool(Node like, String pool) {
        Map<String, String> labels = new TreeMap<>(like.labels());
        labels.putAll(Map.of(Node.NODEPOOL_LABEL, pool, NodePool.TEST_LABEL, "true"));
        return new Node(
                like.name(),
                like.kubelet(),
                true,
                false,
                like.createdAt(),
                Map.copyOf(labels),
                List.of(new Taint(NodePool.TEST_LABEL, "", Taint.Effect.NO_SCHEDULE)),
                like.allocatable(),
                like.maxPods(),
                like.osImage(),
                like.containerRuntime(),
                null);
    }
}
