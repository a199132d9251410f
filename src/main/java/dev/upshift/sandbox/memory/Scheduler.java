package dev.upshift.sandbox.memory;

import static java.util.stream.Collectors.toSet;

import dev.upshift.model.ObjectKind;
import dev.upshift.model.aws.FargateProfile;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.LabelSelector;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.PodSpec;
import dev.upshift.model.kube.Resources;
import dev.upshift.model.kube.Taint;
import dev.upshift.model.kube.Toleration;
import dev.upshift.model.kube.VolumeClaim;
import dev.upshift.sandbox.spec.Timing;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Places pods: on Fargate where a profile says so, otherwise where they fit, spread over the nodes. */
record Scheduler(Store store) {
    private static final Resources FARGATE_SIZE = new Resources(2000, 4L << 30, 0);

    /** Once kube-scheduler has found this many nodes that fit, it may stop looking. */
    private static final int SMALLEST_SAMPLE = 100;

    /** The parts of a pod's spec that decide which nodes it can run on, regardless of the other pods there. */
    private record NodeRequirements(List<LabelSelector> nodeTerms, List<Toleration> tolerations) {}

    void placeWaitingPods() {
        Map<NodeRequirements, List<Node>> suitable = new HashMap<>();
        for (StoredPod waiting : store.pods.unplaced()) {
            Optional<String> profile = profileFor(waiting.pod());
            if (profile.isPresent()) {
                Duration boot = Duration.between(store.now, store.after(Timing.NODE_BOOT));
                store.pods.put(waiting.labelled(FargateProfile.POD_LABEL, profile.get())
                        .placedOn(
                                addFargateNode(), store.after(Timing.POD_START).plus(boot)));
            } else {
                PodSpec spec = waiting.pod().spec();
                List<Node> candidates = suitable.computeIfAbsent(
                        new NodeRequirements(spec.nodeTerms(), spec.tolerations()), unused -> nodesSuiting(spec));
                StoredPod judged = bestNodeFor(waiting.pod(), candidates)
                        .map(node -> waiting.placedOn(node.name(), store.after(Timing.POD_START)))
                        .orElseGet(waiting::unschedulable);
                if (!judged.equals(waiting)) {
                    store.pods.put(judged);
                }
            }
        }
    }

    private Optional<String> profileFor(Pod pod) {
        if (store.fargate.profiles().isEmpty()
                || pod.spec().has(PodSpec.Mark.AVOIDS_FARGATE)
                || store.workloadOf(pod).filter(StoredWorkload::avoidsFargate).isPresent()) {
            return Optional.empty();
        }
        String chosen = pod.labels().get(FargateProfile.POD_LABEL);
        return store.fargate.profiles().stream()
                .filter(profile -> Matching.selects(profile, pod) && (chosen == null || chosen.equals(profile.name())))
                .map(FargateProfile::name)
                .min(Comparator.naturalOrder());
    }

    private String addFargateNode() {
        String name = store.freeNodeName("fargate-ip-");
        Map<String, String> labels = Map.of(Node.COMPUTE_TYPE_LABEL, "fargate", Node.HOSTNAME_LABEL, name);
        List<Taint> taints = List.of(new Taint(Node.COMPUTE_TYPE_LABEL, "fargate", Taint.Effect.NO_SCHEDULE));
        store.nodes.put(
                name,
                new Node(
                        name,
                        store.fargate.kubelet(),
                        /* ready= */ true,
                        /* cordoned= */ false,
                        store.now,
                        labels,
                        taints,
                        FARGATE_SIZE,
                        1,
                        "Minimal",
                        "containerd://1.7.27",
                        /* instanceId= */ null));
        return name;
    }

    private List<Node> nodesSuiting(PodSpec spec) {
        boolean ignoresCordons = Matching.toleratesCordon(spec);
        return store.nodes.values().stream()
                .filter(node -> node.ready()
                        && (ignoresCordons || !node.cordoned())
                        && Matching.suits(node, spec)
                        && node.compute() != Compute.FARGATE)
                .toList();
    }

    private Optional<Node> bestNodeFor(Pod pod, List<Node> candidates) {
        if (candidates.isEmpty()) {
            return Optional.empty();
        }
        Map<String, Integer> siblings = new HashMap<>();
        for (StoredPod sibling : store.pods.of(pod.controllerOrSelf())) {
            if (sibling.pod().isActive() && sibling.pod().node() != null) {
                siblings.merge(sibling.pod().node(), 1, Integer::sum);
            }
        }
        Predicate<Node> allowed = constraintsOf(pod);
        // An add-on's priority would have the scheduler make room for it.
        boolean critical = store.addons.values().stream()
                .anyMatch(addon -> addon.workload().equals(pod.controller()));
        Predicate<Node> fits = node -> allowed.test(node)
                && (critical
                        || store.pods
                                .loadOf(node.name())
                                .plus(1, pod.spec().requests())
                                .fits(node));
        Node best = null;
        long bestCrowding = Long.MAX_VALUE;
        for (Node node : sampleOf(candidates, fits, pod)) {
            Pods.Load load = store.pods.loadOf(node.name());
            // Its own siblings count for more than any number of other pods, and a taint for more than its siblings.
            long crowding = (Matching.prefersToAvoid(node, pod.spec()) ? Long.MAX_VALUE / 2 : 0)
                    + ((long) siblings.getOrDefault(node.name(), 0) << Integer.SIZE)
                    + load.pods();
            if (crowding < bestCrowding && fits.test(node)) {
                best = node;
                bestCrowding = crowding;
            }
        }
        return Optional.ofNullable(best);
    }

    /**
     * In a large cluster, kube-scheduler scores only a part of the nodes for each pod: by default half of them, less one percent
     * for every 125 nodes, and at least 5%. It starts at a different node for each pod. Here, the pod's name decides where.
     */
    private List<Node> sampleOf(List<Node> candidates, Predicate<Node> fits, Pod pod) {
        int all = store.nodes.size();
        int enough = Math.max(SMALLEST_SAMPLE, all * Math.max(5, 50 - all / 125) / 100);
        if (candidates.size() <= enough) {
            return candidates;
        }
        int first = new SplittableRandom(pod.name().hashCode()).nextInt(candidates.size());
        return IntStream.range(first, first + candidates.size())
                .mapToObj(index -> candidates.get(index % candidates.size()))
                .filter(fits)
                .limit(enough)
                .toList();
    }

    private Predicate<Node> constraintsOf(Pod pod) {
        PodSpec spec = pod.spec();
        Predicate<Node> allowed = node -> true;
        for (String name : spec.claims()) {
            VolumeClaim claim = store.claims.get(ObjectKind.PERSISTENT_VOLUME_CLAIM.named(pod.namespace(), name));
            if (claim != null && claim.zone() != null) {
                allowed = allowed.and(
                        node -> Objects.equals(claim.zone(), node.labels().get(Node.ZONE_LABEL)));
            }
        }
        for (PodSpec.AntiAffinity rule : spec.antiAffinity()) {
            Set<String> taken = domainsTaken(rule, pod.namespace());
            allowed = allowed.and(node ->
                    node.label(rule.topologyKey()).filter(taken::contains).isEmpty());
        }
        Map<String, Set<String>> unwanted = domainsThatRepel(pod);
        allowed = allowed.and(node -> unwanted.entrySet().stream()
                .noneMatch(key -> node.label(key.getKey())
                        .filter(key.getValue()::contains)
                        .isPresent()));
        if (!spec.hostPorts().isEmpty() || !spec.requests().others().isEmpty()) {
            allowed = allowed.and(node -> hasPortsAndOtherResources(node, spec));
        }
        return allowed;
    }

    /** A node that lists no other resources is one that the sandbox made up, and is taken to have enough. */
    private boolean hasPortsAndOtherResources(Node node, PodSpec spec) {
        List<PodSpec> there = store.pods.on(node.name()).stream()
                .map(StoredPod::pod)
                .filter(Pod::isPresent)
                .map(Pod::spec)
                .toList();
        Map<String, Long> offered = node.allocatable().others();
        for (Map.Entry<String, Long> asked : spec.requests().others().entrySet()) {
            long used = there.stream()
                    .mapToLong(other -> other.requests().others().getOrDefault(asked.getKey(), 0L))
                    .sum();
            if (!offered.isEmpty() && used + asked.getValue() > offered.getOrDefault(asked.getKey(), 0L)) {
                return false;
            }
        }
        return there.stream().allMatch(other -> Collections.disjoint(other.hostPorts(), spec.hostPorts()));
    }

    /** By topology key, where pods run whose own anti-affinity selects this one. */
    private Map<String, Set<String>> domainsThatRepel(Pod pod) {
        Map<String, Set<String>> domains = new HashMap<>();
        store.pods
                .repelling(pod.namespace())
                .map(StoredPod::pod)
                .filter(Pod::isPresent)
                .forEach(other -> {
                    for (PodSpec.AntiAffinity rule : other.spec().antiAffinity()) {
                        if (rule.reaches(other.namespace(), pod.namespace())
                                && Matching.selects(rule.pods(), pod.labels())) {
                            Optional.ofNullable(other.node())
                                    .map(store.nodes::get)
                                    .flatMap(node -> node.label(rule.topologyKey()))
                                    .ifPresent(domain -> domains.computeIfAbsent(
                                                    rule.topologyKey(), unused -> new HashSet<>())
                                            .add(domain));
                        }
                    }
                });
        return domains;
    }

    private Set<String> domainsTaken(PodSpec.AntiAffinity rule, String namespace) {
        boolean ownOnly = !rule.allNamespaces() && rule.namespaces().isEmpty();
        return (ownOnly ? store.pods.in(namespace) : store.pods.all())
                .stream()
                        .map(StoredPod::pod)
                        .filter(other -> rule.reaches(namespace, other.namespace()))
                        .filter(other -> Matching.selects(rule.pods(), other.labels()))
                        .flatMap(other -> Optional.ofNullable(other.node()).map(store.nodes::get).stream())
                        .flatMap(node -> node.label(rule.topologyKey()).stream())
                        .collect(toSet());
    }
}
