package dev.upshift.check.moves;

import dev.upshift.check.Evidence;
import dev.upshift.model.Finding;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.RuleId;
import dev.upshift.model.Severity;
import dev.upshift.model.Words;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.Resources;
import dev.upshift.policy.scheduling.Packing;
import dev.upshift.policy.scheduling.Placement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Computes whether some nodes can run some pods, and if not, how many more such nodes are needed. */
final class FitResult {
    private final Evidence evidence;
    private final Packing packing;

    /** Each makes a host like one of these, as it would be launched. */
    private final List<Supplier<Placement.Host>> models = new ArrayList<>();

    private final String place;
    private final Severity severity;
    private int missingNodes;

    /** @param place such as "node group apps" */
    FitResult(Evidence evidence, String place, Severity severity) {
        this.evidence = evidence;
        this.place = place;
        this.severity = severity;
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

    int missingNodes() {
        return missingNodes;
    }

    /** Names one pod of each workload that no such node would take, and those that need more nodes. */
    List<Finding> take(List<Pod> pods, ObjectRef subject) {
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

        for (Pod pod : leftOver) {
            boolean placed = packing.place(pod);
            if (!placed && launchFor(pod)) {
                missingNodes++;
                placed = packing.place(pod);
            }
            (placed ? crowdedOut : unsuited).putIfAbsent(pod.workload(), pod);
        }
        List<Finding> found = new ArrayList<>();
        unsuited.values().forEach(pod -> found.add(unsuited(pod)));
        if (missingNodes > 0) {
            String needed = missingNodes + (missingNodes == 1 ? " more node is" : " more nodes are");
            found.add(
                    Finding.of(RuleId.TARGET_TOO_SMALL, severity)
                            .about(subject)
                            .saying(
                                    "There is not enough capacity in %s: %s needed, for %s."
                                            .formatted(place, needed, Words.some(crowdedOut.keySet())),
                                    "Add that many nodes first. If an autoscaler will add them in time, ignore this finding in the settings."));
        }
        return found;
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
                node, evidence.podsOn(like).stream().filter(pod -> pod.isControlledBy(ObjectKind.DAEMON_SET)));
    }

    Finding unsuited(Pod pod) {
        List<String> zones = evidence.placement()
                .claimsOf(pod)
                .flatMap(claim -> Stream.ofNullable(claim.zone()))
                .distinct()
                .toList();
        String volume = zones.isEmpty() ? "" : ", or because of its volume in " + Words.some(zones);
        Resources asks = pod.spec().requests();
        return Finding.of(RuleId.POD_FITS_NOWHERE, severity)
                .about(pod.workload())
                .saying(
                        "%s fits no node of %s, because of its selectors, tolerations, anti-affinity, host ports or requests (%dm CPU, %d MiB)%s."
                                .formatted(pod.workload(), place, asks.cpuMillis(), asks.memoryBytes() >> 20, volume),
                        "Change its requests or scheduling constraints, or add nodes that satisfy them.");
    }
}
