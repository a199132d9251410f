package dev.upshift.check.drain;

import static java.util.stream.Collectors.groupingBy;

import dev.upshift.check.Evidence;
import dev.upshift.check.NodeReplacement;
import dev.upshift.model.Finding;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.RuleId;
import dev.upshift.model.Severity;
import dev.upshift.model.Words;
import dev.upshift.model.kube.Pod;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The pods of one workload that a node replacement evicts, so that each workload gets one finding. */
record Evictees(ObjectRef owner, List<Pod> pods) {

    static Stream<Evictees> of(NodeReplacement update, Evidence evidence, Predicate<Pod> which) {
        return of(evidence.evictedBy(update).filter(which));
    }

    static Stream<Evictees> of(Stream<Pod> pods) {
        Map<ObjectRef, List<Pod>> owners = pods.collect(groupingBy(Pod::workload, TreeMap::new, Collectors.toList()));
        return owners.entrySet().stream().map(owned -> new Evictees(owned.getKey(), owned.getValue()));
    }

    Pod first() {
        return pods.get(0);
    }

    Finding finding(RuleId rule, Severity severity, String summary, String fix) {
        return Finding.of(rule, severity).about(owner).saying(summary, fix);
    }

    /** Such as "Deployment shop/web (web-1, web-2)". */
    @Override
    public String toString() {
        return owner.is(ObjectKind.POD)
                ? owner.toString()
                : owner + " (" + Words.some(pods.stream().map(Pod::name).toList()) + ")";
    }
}
