package dev.upshift.check.moves;

import dev.upshift.check.Evidence;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.policy.scheduling.Packing;
import dev.upshift.policy.scheduling.Placement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Computes whether some nodes can run some pods, and if not, how many more such nodes are needed. */
final class FitResult {
    private final Evidence evidence;
    private final Packing packing;

    /** Each makes a host like one of these, as it would be launched. */
    private final List<Supplier<Placement.Host>> models = new ArrayList<>();

    /**
     * @param unsuited one pod of each controller that no such node would take, however many there were
     * @param crowdedOut likewise, of those that need more nodes
     */
    record Verdict(Collection<Pod> unsuited, Collection<Pod> crowdedOut, int missingNodes) {}

    FitResult(Evidence evidence) {
        this.evidence = evidence;
        packing = new Packing(evidence.placement());
    }

    /** One that is not Ready or is cordoned gives no room, but still shows what its kind is like. */
    void add(Node node) {
        List<Pod> running = evidence.podsOn(node);
        if (node.ready() && !node.cordoned()) {
            packing.add(Placement.Host.of(node, running.stream()), running);
        }
        models.add(() -> launched(node, node));
    }

    /** A node that is yet to be launched, and will run the same DaemonSets as another. */
    void addPlanned(Node node, Node like) {
        packing.add(launched(node, like), List.of());
        models.add(() -> launched(node, like));
    }

    /** Whether a pod that may start later could be scheduled on these nodes. */
    boolean suits(Pod pod) {
        return models.stream().anyMatch(model -> evidence.placement().suits(model.get(), pod));
    }

    Verdict take(List<Pod> pods) {
        Map<ObjectRef, Pod> unsuited = new TreeMap<>();
        Map<ObjectRef, Pod> crowdedOut = new TreeMap<>();
        List<Pod> leftOver = new ArrayList<>();
        Comparator<Pod> hardestFirst = Comparator.comparing((Pod pod) ->
                        pod.spec().nodeTerms().isEmpty() && pod.spec().claims().isEmpty())
                .thenComparingLong(pod -> -pod.spec().requests().memoryBytes())
                .thenComparingLong(pod -> -pod.spec().requests().cpuMillis());
        for (Pod pod : pods.stream().sorted(hardestFirst).toList()) {
            if (!packing.place(pod)) {
                leftOver.add(pod);
            }
        }
        int missing = 0;
        for (Pod pod : leftOver) {
            boolean placed = packing.place(pod);
            if (!placed && launchFor(pod)) {
                missing++;
                placed = packing.place(pod);
            }
            (placed ? crowdedOut : unsuited).putIfAbsent(pod.workload(), pod);
        }
        return new Verdict(unsuited.values(), crowdedOut.values(), missing);
    }

    private boolean launchFor(Pod pod) {
        Optional<Placement.Host> host = models.stream()
                .map(Supplier::get)
                .filter(fresh -> packing.accepts(fresh, pod))
                .findFirst();
        host.ifPresent(fresh -> packing.add(fresh, List.of()));
        return host.isPresent();
    }

    private Placement.Host launched(Node node, Node like) {
        return Placement.Host.replacing(
                node, evidence.podsOn(like).stream().filter(pod -> pod.isControlledBy("DaemonSet")));
    }
}
