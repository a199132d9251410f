package dev.upshift.proof.monitor;

import static java.util.Objects.requireNonNull;

import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.aws.FargateProfile;
import dev.upshift.model.kube.Canary;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.Workload;
import dev.upshift.plan.Consent;
import dev.upshift.port.RequestToken;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Judges the changes that move pods: nothing is deleted from under a pod, and nothing temporary remains. */
final class MoveWatch {
    /** The changes that this class judges. */
    static final Set<String> CHANGES = Set.of(
            "createNodegroup",
            "attach",
            "deleteNodegroup",
            "deleteFargateProfile",
            "configureSelfManagedGroup",
            "terminate",
            "setPlacement",
            "setRolloutStrategy",
            "createCanary",
            "deleteCanary",
            "evict",
            "relabel");

    private final ActualCluster world;
    private final Consumer<Breach> breaches;
    private final List<Consent> consents;
    private final Map<ObjectRef, Workload.Pace> originalPaces = new HashMap<>();
    private final Map<String, Integer> originalMaxima = new HashMap<>();
    private final Map<Object, Integer> turns = new HashMap<>();
    private final Map<Object, Object> lastValues = new HashMap<>();

    MoveWatch(ActualCluster world, Consumer<Breach> breaches, List<Consent> consents) {
        this.world = world;
        this.breaches = breaches;
        this.consents = consents;
    }

    /** Gives a name that a repeat of the change shares. Empty for an eviction, which may be refused and asked again. */
    Optional<String> judge(Interceptor.Call call) {
        Object subject = call.arguments().get(0);
        switch (call.name()) {
            case "evict" -> {
                ((List<?>) subject).forEach(pod -> checkEviction((ObjectRef) pod));
                return Optional.empty();
            }
            case "deleteNodegroup" -> requireNoPods(subject, nodesWhere(node -> node.isIn((String) subject)));
            case "terminate" -> requireNoPods(subject, nodesWhere(node -> subject.equals(node.instanceId())));
            case "deleteFargateProfile" ->
                requireNoPods(subject, pod -> subject.equals(pod.labels().get(FargateProfile.POD_LABEL)));
            case "setRolloutStrategy" ->
                originalPaces.putIfAbsent(
                        (ObjectRef) subject, workload((ObjectRef) subject).pace());
            case "configureSelfManagedGroup" ->
                originalMaxima.putIfAbsent((String) subject, maximumOf((String) subject));
            case "attach" -> {
                return Optional.of("attach " + call.arguments());
            }
            case "setPlacement", "createCanary", "deleteCanary", "relabel", "createNodegroup" -> {}
            default -> throw new AssertionError("The monitor has no rule for the change " + call.method());
        }
        return Optional.of(nameOf(call, subject));
    }

    /** Setting a thing back and forth is no repeat. Nodes and instances have other names in every run. */
    private String nameOf(Interceptor.Call call, Object subject) {
        List<Object> values = call.arguments().stream()
                .filter(argument -> !(argument instanceof RequestToken))
                .toList();
        boolean byNode = Set.of("relabel", "terminate").contains(call.name());
        String thing = call.name() + (byNode ? "" : " " + subject);
        if (!values.equals(lastValues.put(thing, values))) {
            turns.merge(thing, 1, Integer::sum);
        }
        return thing + " #" + turns.get(thing);
    }

    private void checkEviction(ObjectRef ref) {
        world.ports().kube().podsIn(requireNonNull(ref.namespace())).stream()
                .filter(pod -> pod.name().equals(ref.name()))
                .forEach(pod -> {
                    boolean loses =
                            pod.controller() == null || !pod.spec().emptyDirs().isEmpty();
                    if (loses
                            && !consents.contains(new Consent(
                                    Consent.Kind.ALLOW_EVICTION,
                                    pod.controllerOrSelf().path()))) {
                        breaches.accept(new Breach(Breach.Kind.NO_CONSENT, "evicted " + ref));
                    }
                    if (!nodesWhere(node -> node.cordoned()
                                    && node.label(Node.UNBALANCED_LABEL).isPresent())
                            .test(pod)) {
                        breaches.accept(new Breach(
                                Breach.Kind.BRACKET,
                                ref + " was evicted from a node that still takes pods or requests"));
                    }
                });
    }

    private Predicate<Pod> nodesWhere(Predicate<Node> which) {
        List<String> names = world.ports().kube().nodes().stream()
                .filter(which)
                .map(Node::name)
                .collect(Collectors.toList());
        return pod -> names.contains(pod.node());
    }

    private void requireNoPods(Object deleted, Predicate<Pod> there) {
        world.ports().kube().pods().stream()
                .filter(pod -> there.test(pod) && !pod.isControlledBy(ObjectKind.DAEMON_SET))
                .forEach(pod -> breaches.accept(
                        new Breach(Breach.Kind.NO_CONSENT, deleted + " was deleted under " + pod.ref())));
    }

    void checkAllUndone() {
        Consumer<String> report = detail -> breaches.accept(new Breach(Breach.Kind.BRACKET, detail));
        originalPaces.forEach((ref, pace) -> Optional.of(ref)
                .filter(unused -> !workload(ref).pace().equals(pace))
                .ifPresent(unused -> report.accept(ref + " has another pace")));
        originalMaxima.forEach((name, max) -> Optional.of(name)
                .filter(unused -> maximumOf(name) != max)
                .ifPresent(unused -> report.accept(name + " has another maximum")));
        world.ports().kube().workloads().stream()
                .filter(workload -> workload.podLabels().containsKey(Canary.LABEL))
                .forEach(canary -> report.accept(canary.ref() + " remains"));
        world.ports().kube().nodes().stream()
                .filter(node -> node.label(Node.DRAIN_MARK).isPresent())
                .forEach(node -> report.accept(node.name() + " is still marked"));
    }

    private Workload workload(ObjectRef ref) {
        return world.ports().kube().workload(ref).orElseThrow();
    }

    private int maximumOf(String group) {
        return world.ports()
                .autoScaling()
                .selfManagedGroup(group)
                .orElseThrow()
                .scaling()
                .max();
    }
}
