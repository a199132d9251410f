package dev.upshift.check.drain;

import static java.util.stream.Collectors.groupingBy;

import dev.upshift.check.Evidence;
import dev.upshift.check.NodeReplacement;
import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Words;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.Pod;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Groups the pods that a node replacement evicts by their controller, so that each workload gets one finding. */
final class Evictees {
    private Evictees() {}

    static Stream<Finding> judge(
            NodeReplacement roll,
            Evidence evidence,
            Predicate<Pod> which,
            BiFunction<ObjectRef, List<Pod>, Finding> finding) {
        return judge(evidence.evictedBy(roll).filter(which), finding);
    }

    static Stream<Finding> judge(Stream<Pod> pods, BiFunction<ObjectRef, List<Pod>, Finding> finding) {
        Map<ObjectRef, List<Pod>> owners = pods.collect(groupingBy(Pod::workload, TreeMap::new, Collectors.toList()));
        return owners.entrySet().stream().map(owned -> finding.apply(owned.getKey(), owned.getValue()));
    }

    /** Such as "Deployment shop/web (web-1, web-2)". */
    static String describe(ObjectRef owner, List<Pod> pods) {
        return owner.kind().equals("Pod")
                ? owner.toString()
                : owner + " (" + Words.some(pods.stream().map(Pod::name).toList()) + ")";
    }

    /** Auto Mode is Karpenter, run by AWS. */
    static boolean isByKarpenter(NodeReplacement roll) {
        return roll.nodes().compute() == Compute.KARPENTER || roll.nodes().compute() == Compute.AUTO_MODE;
    }
}
