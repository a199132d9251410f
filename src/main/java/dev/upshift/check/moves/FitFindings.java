package dev.upshift.check.moves;

import dev.upshift.check.Evidence;
import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Severity;
import dev.upshift.model.Words;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.Resources;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Creates the findings for pods that do not fit. */
final class FitFindings {
    private FitFindings() {}

    /** @param place such as "node group apps" */
    static Finding unsuited(Pod pod, String place, Severity severity, Evidence evidence) {
        List<String> zones = evidence.placement()
                .claimsOf(pod)
                .flatMap(claim -> Stream.ofNullable(claim.zone()))
                .distinct()
                .toList();
        Resources asks = pod.spec().requests();
        return Finding.of("pod-fits-nowhere", severity)
                .about(pod.workload())
                .saying(
                        "%s fits no node of %s, because of its selectors, tolerations, anti-affinity, host ports or requests (%dm CPU, %d MiB)%s."
                                .formatted(
                                        pod.workload(),
                                        place,
                                        asks.cpuMillis(),
                                        asks.memoryBytes() >> 20,
                                        zones.isEmpty() ? "" : ", or because of its volume in " + Words.some(zones)),
                        "Change its requests or scheduling constraints, or add nodes that satisfy them.");
    }

    static Optional<Finding> tooSmall(FitResult.Verdict verdict, ObjectRef subject, String place, Severity severity) {
        int missing = verdict.missingNodes();
        return missing == 0
                ? Optional.empty()
                : Optional.of(
                        Finding.of("target-too-small", severity)
                                .about(subject)
                                .saying(
                                        "There is not enough capacity in %s: %d more %s needed, for %s."
                                                .formatted(
                                                        place,
                                                        missing,
                                                        missing == 1 ? "node is" : "nodes are",
                                                        Words.some(verdict.crowdedOut().stream()
                                                                .map(Pod::workload)
                                                                .toList())),
                                        "Add that many nodes first. If an autoscaler will add them in time, ignore this finding in the settings."));
    }
}
