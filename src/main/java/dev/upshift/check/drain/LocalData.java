package dev.upshift.check.drain;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.Subject;
import dev.upshift.check.Evidence;
import dev.upshift.check.NodeReplacement;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.RuleId;
import dev.upshift.model.Severity;
import dev.upshift.model.Words;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.PodSpec;
import dev.upshift.model.kube.VolumeClaim;
import dev.upshift.policy.scheduling.Drains;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds data that is lost with a node. EKS and Karpenter drain without confirmation, so the plan must disclose it. */
@AutoService(Explained.class)
public final class LocalData extends Rule {

    public LocalData() {
        super(
                Subject.DRAINING.rule(
                        RuleId.EMPTY_DIR,
                        "An eviction deletes emptyDir data, and neither EKS nor Karpenter asks for confirmation. A volume that is in memory, or declared or known to hold no data, is not reported. For a volume whose name suggests scratch space, this is only a note.",
                        "Back up any data that you need to keep. The annotation cluster-autoscaler.kubernetes.io/safe-to-evict=true marks all of a pod's local data as safe to delete, and safe-to-evict-local-volumes marks individual volumes."),
                Subject.DRAINING.rule(
                        RuleId.LOCAL_VOLUME,
                        "Data on a node is lost when the node is terminated. A pod whose"
                                + " PersistentVolumeClaim (PVC) is bound to a local volume then cannot be scheduled."
                                + " A hostPath volume is only a warning.",
                        "Move the data to a network volume."));
    }

    @Override
    public Stream<Finding> beforeReplacement(NodeReplacement update, Evidence evidence) {
        Predicate<Pod> hasData =
                pod -> !Drains.dataVolumesOf(pod, evidence.catalog()).isEmpty();
        Predicate<Pod> hasClaim = pod -> !localClaims(pod, evidence).isEmpty();
        Predicate<Pod> writesToHost = pod -> pod.spec().has(PodSpec.Mark.WRITES_HOST_PATH);
        return Stream.of(
                        Evictees.of(update, evidence, hasClaim).map(pods -> stranded(pods, evidence)),
                        Evictees.of(update, evidence, writesToHost).map(LocalData::onHost),
                        Evictees.of(update, evidence, hasData)
                                .map(pods -> emptyDir(pods.owner(), pods.first(), evidence)))
                .flatMap(Function.identity());
    }

    private static List<String> localClaims(Pod pod, Evidence evidence) {
        return evidence.placement()
                .claimsOf(pod)
                .filter(claim -> claim.node() != null)
                .map(VolumeClaim::name)
                .toList();
    }

    private static Finding stranded(Evictees pods, Evidence evidence) {
        return pods.finding(
                RuleId.LOCAL_VOLUME,
                Severity.BLOCKER,
                "%s uses the local volume of PVC %s, which is lost when its node is terminated. The pod then cannot be scheduled."
                        .formatted(pods, Words.some(localClaims(pods.first(), evidence))),
                "Move the data to a network volume. If the application rebuilds it, ignore this finding, and delete each PVC when its node is terminated.");
    }

    private static Finding onHost(Evictees pods) {
        return pods.finding(
                RuleId.LOCAL_VOLUME,
                Severity.WARNING,
                pods + " writes to a hostPath, whose data is lost when its node is terminated.",
                "Back up any data that you need to keep.");
    }

    private static Finding emptyDir(ObjectRef owner, Pod pod, Evidence evidence) {
        List<String> volumes = Drains.dataVolumesOf(pod, evidence.catalog());
        List<String> data = volumes.stream()
                .filter(volume -> !evidence.catalog().knownWorkloads().looksLikeScratch(volume))
                .toList();
        boolean harmless = data.isEmpty() || evidence.operated().runsToCompletion(pod);
        return Finding.of(
                        RuleId.EMPTY_DIR,
                        harmless ? Severity.INFO : Stakes.of(pod, evidence).severity())
                .about(owner)
                .saying(
                        "%s loses the data in emptyDir %s when it is evicted."
                                .formatted(owner, Words.some(data.isEmpty() ? volumes : data)),
                        "Back up any data that you need to keep. If it is scratch space, annotate the pods cluster-autoscaler.kubernetes.io/safe-to-evict=true.");
    }
}
