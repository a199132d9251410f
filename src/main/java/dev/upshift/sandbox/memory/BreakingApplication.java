package dev.upshift.sandbox.memory;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.kube.NodeSets;
import dev.upshift.model.kube.Workload;
import dev.upshift.sandbox.spec.WorkingNodes;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The application that {@link Fault#APP_BREAKS} strikes. */
public final class BreakingApplication {
    /** Kubernetes, AWS's add-ons and most platform tools name their namespaces like this. */
    private static final Pattern SYSTEM_NAMESPACE = Pattern.compile("(kube|aws|amazon)-.*|.*-system");

    private final Store store;
    private final MemoryFleet fleet;
    private @Nullable ObjectRef workload;
    private boolean broken;

    public BreakingApplication(MemoryFleet fleet) {
        this.fleet = fleet;
        store = fleet.store();
    }

    /**
     * Chooses from the first of these node sets that runs an application: the one with the most Ready pods there, and of equals
     * the first by name. Only healthy Deployments and StatefulSets count, and no system workload.
     */
    public Optional<ObjectRef> chooseOn(List<NodeSet> order) {
        Map<NodeSet, List<Node>> sets = nodeSets();
        workload = order.stream()
                .flatMap(set -> busiestOn(sets.getOrDefault(set, List.of())).stream())
                .findFirst()
                .orElse(null);
        return Optional.ofNullable(workload);
    }

    public void choose(ObjectRef named) {
        workload = named;
    }

    /**
     * Breaks the application or repairs it, if the fault has been switched since the last call. Unless one was chosen, it
     * is an application on the oldest nodes.
     *
     * @param amiReleases gives the releases that the node groups have now
     */
    public void follow(boolean faultIsOn, Supplier<List<String>> amiReleases) {
        if (faultIsOn == broken) {
            return;
        }
        broken = faultIsOn;
        Optional.ofNullable(workload)
                .or(() -> chooseOn(oldestFirst()))
                .ifPresent(chosen ->
                        fleet.setWorkingNodes(chosen, faultIsOn ? presentNodes(chosen, amiReleases.get()) : null));
    }

    private WorkingNodes presentNodes(ObjectRef chosen, List<String> amiReleases) {
        KubeVersion newest = store.pods.of(chosen).stream()
                .flatMap(stored -> Stream.ofNullable(stored.pod().node()))
                .flatMap(name -> Stream.ofNullable(store.nodes.get(name)))
                .map(Node::kubelet)
                .max(Comparator.naturalOrder())
                .orElse(store.server.version());
        return new WorkingNodes(
                newest,
                Stream.concat(amiReleases.stream(), store.amiReleases.values().stream())
                        .distinct()
                        .sorted()
                        .toList());
    }

    private List<NodeSet> oldestFirst() {
        return nodeSets().entrySet().stream()
                .sorted(Comparator.comparing(set -> Collections.min(
                        set.getValue().stream().map(Node::kubelet).toList())))
                .map(Map.Entry::getKey)
                .toList();
    }

    private Map<NodeSet, List<Node>> nodeSets() {
        return NodeSets.of(
                fleet.nodes(), store.pods.all().stream().map(StoredPod::pod).toList());
    }

    private Optional<ObjectRef> busiestOn(List<Node> nodes) {
        Map<ObjectRef, Long> pods = nodes.stream()
                .flatMap(node -> store.pods.on(node.name()).stream())
                .filter(stored -> stored.pod().isServing())
                .collect(Collectors.groupingBy(stored -> stored.pod().controllerOrSelf(), Collectors.counting()));
        return pods.keySet().stream()
                .filter(this::isHealthyApplication)
                .min(Comparator.<ObjectRef, Long>comparing(pods::get, Comparator.reverseOrder())
                        .thenComparing(ObjectRef::path)
                        .thenComparing(ObjectRef::kind));
    }

    private boolean isHealthyApplication(ObjectRef ref) {
        StoredWorkload stored = store.workloads.get(ref);
        if (stored == null) {
            return false;
        }
        Workload candidate = new Controllers(store).withStatus(stored);
        return candidate.isHealthy()
                && candidate.kind() != Workload.Kind.DAEMON_SET
                && !SYSTEM_NAMESPACE.matcher(candidate.namespace()).matches()
                && store.catalog.components().components().keySet().stream()
                        .noneMatch(component -> store.catalog.runs(component, candidate.template()));
    }
}
