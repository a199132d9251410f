package dev.upshift.check.drain;

import static java.util.stream.Collectors.groupingBy;

import dev.upshift.check.Evidence;
import dev.upshift.model.Finding;
import dev.upshift.model.Severity;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.PodSpec;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The impact of a pod being briefly down, highest first. */
public enum Stakes {
    STATEFUL,
    SERVING,
    UNKNOWN,
    /** A controller that serves no user traffic, and catches up after a restart. */
    BACKGROUND;

    static Stakes of(Pod pod, Evidence evidence) {
        PodSpec spec = pod.spec();
        boolean takesTraffic = !spec.hostPorts().isEmpty() || spec.has(PodSpec.Mark.TARGET_HEALTH_GATE);
        if (evidence.catalog().knownWorkloads().isBackground(pod)) {
            return BACKGROUND;
        }
        if (!spec.claims().isEmpty()) {
            return STATEFUL;
        }
        if (spec.has(PodSpec.Mark.ELECTS_LEADER) && !takesTraffic) {
            return BACKGROUND;
        }
        return takesTraffic || evidence.isBehindService(pod) ? SERVING : UNKNOWN;
    }

    /** Orders findings by the workloads that they are about, and otherwise keeps their order. */
    public static List<Finding> highestFirst(List<Finding> findings, Evidence evidence) {
        Map<Stakes, List<Finding>> ranked = findings.stream()
                .collect(groupingBy(finding -> of(finding, evidence), TreeMap::new, Collectors.toList()));
        return ranked.values().stream().flatMap(List::stream).toList();
    }

    private static Stakes of(Finding finding, Evidence evidence) {
        List<Pod> pods = finding.object() == null ? List.of() : evidence.podsOf(finding.object());
        return pods.isEmpty() ? UNKNOWN : of(pods.get(0), evidence);
    }

    Severity severity() {
        return this == BACKGROUND ? Severity.INFO : Severity.WARNING;
    }
}
