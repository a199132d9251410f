package dev.upshift.check.drain;

import static java.util.stream.Collectors.toSet;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Components;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.RuleBook;
import dev.upshift.catalog.Subject;
import dev.upshift.check.Evidence;
import dev.upshift.check.NodeReplacement;
import dev.upshift.check.Rule;
import dev.upshift.check.Situation;
import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Severity;
import dev.upshift.model.Version;
import dev.upshift.model.kube.FeatureUsage;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.PodSpec;
import dev.upshift.model.kube.Workload;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Karpenter honours its own annotation, and is held up by it. A node group update honours neither annotation. */
@AutoService(Explained.class)
public final class DoNotDisrupt implements Rule {
    private static final String ID = "do-not-disrupt";
    private static final String ANNOTATION = "karpenter.sh/do-not-disrupt";
    private static final Version READS_DURATIONS = Version.parse("1.12");

    /** How long a run waits for Karpenter to replace the nodes of a NodePool. */
    private static final Duration LONGEST_WAIT = Duration.ofHours(12);

    @Override
    public List<RuleBook.Entry> explanations() {
        return List.of(Subject.DRAINING.rule(
                ID,
                "Karpenter does not replace a node that has this annotation, or that runs a pod with it,"
                        + " including a DaemonSet pod. If the value is a duration, it applies until it expires. With"
                        + " terminationGracePeriod on the NodePool, a pod's annotation only delays the eviction. A"
                        + " node group update ignores the annotation, and evicts the pod.",
                "Remove the annotation for the upgrade, or let the work finish first."));
    }

    @Override
    public Set<Situation> waivedIn() {
        return Set.of(Situation.OUR_DRAIN, Situation.OFFLINE_ROLL);
    }

    @Override
    public Stream<Finding> beforeRoll(NodeReplacement roll, Evidence evidence) {
        Instant now = evidence.snapshot().takenAt();
        Stream<Finding> ignored = Evictees.judge(
                roll,
                evidence,
                pod -> pod.spec().has(PodSpec.Mark.NOT_SAFE_TO_EVICT)
                        || (!Evictees.isByKarpenter(roll) && pod.spec().isDoNotDisruptAt(now)),
                (owner, pods) -> evictedAnyway(owner, pods, roll));
        return Evictees.isByKarpenter(roll)
                ? Stream.of(annotatedPods(roll, evidence), annotatedNodes(roll, evidence), ignored)
                        .flatMap(Function.identity())
                : ignored;
    }

    private static Stream<Finding> annotatedPods(NodeReplacement roll, Evidence evidence) {
        Instant now = evidence.snapshot().takenAt();
        Stream<Pod> annotated = evidence.nodesOf(roll.nodes()).stream()
                .flatMap(node -> evidence.podsOn(node).stream())
                .filter(pod -> pod.spec().isDoNotDisruptAt(now));
        return Evictees.judge(annotated, (owner, pods) -> holdsUp(owner, pods, roll, evidence));
    }

    private static Finding holdsUp(ObjectRef owner, List<Pod> pods, NodeReplacement roll, Evidence evidence) {
        String annotated = Evictees.describe(owner, pods) + " is annotated " + ANNOTATION;
        Optional<String> period = evidence.terminationGracePeriodOf(roll.nodes());
        if (period.isPresent()) {
            return Finding.warning(ID)
                    .about(owner)
                    .saying(
                            "%s, which delays each node of %s by up to its terminationGracePeriod (%s). The pod is then deleted."
                                    .formatted(annotated, roll.nodes(), period.get()),
                            "Let its work finish first, or remove the annotation for the upgrade.");
        }
        Instant now = evidence.snapshot().takenAt();
        Optional<Instant> until = pods.stream().anyMatch(pod -> pod.spec().has(PodSpec.Mark.DO_NOT_DISRUPT))
                ? Optional.empty()
                : pods.stream()
                        .flatMap(pod -> Stream.ofNullable(pod.spec().doNotDisruptUntil()))
                        .max(Comparator.naturalOrder());
        // A Job finishes and a short duration runs out, and the node is replaced then.
        boolean passes = owner.kind().equals("Job")
                || until.filter(end -> end.isBefore(now.plus(LONGEST_WAIT))).isPresent();
        boolean ignoredSoFar = until.isPresent() && !readsDurations(evidence);
        return Finding.of(ID, passes || ignoredSoFar ? Severity.WARNING : Severity.BLOCKER)
                .about(owner)
                .saying(
                        "%s, which blocks the replacement of %s%s%s."
                                .formatted(
                                        annotated,
                                        roll.nodes(),
                                        until.map(end -> " until " + end).orElse(""),
                                        ignoredSoFar ? " once Karpenter is at " + READS_DURATIONS + " or later" : ""),
                        "Remove the annotation for the upgrade, or move the pods yourself.");
    }

    /** True where no Karpenter with a version is in sight, as under Auto Mode. */
    private static boolean readsDurations(Evidence evidence) {
        return evidence.snapshot().kubernetes().workloads().stream()
                .map(Workload::template)
                .filter(template -> evidence.catalog().runs(Components.KARPENTER, template))
                .flatMap(template -> template.images().get(0).version().stream())
                .allMatch(version -> version.isAtLeast(READS_DURATIONS));
    }

    private static Stream<Finding> annotatedNodes(NodeReplacement roll, Evidence evidence) {
        Set<String> nodes =
                evidence.nodesOf(roll.nodes()).stream().map(Node::name).collect(toSet());
        return evidence.inventory()
                .traits(FeatureUsage.Kind.DO_NOT_DISRUPT_NODE)
                .filter(trait -> nodes.contains(trait.object().name()))
                .map(trait -> Finding.blocker(ID)
                        .about(trait.object())
                        .saying(
                                trait.object() + " is annotated " + ANNOTATION + ", so it is never replaced.",
                                "Remove the annotation."));
    }

    private static Finding evictedAnyway(ObjectRef owner, List<Pod> pods, NodeReplacement roll) {
        String annotation = pods.get(0).spec().has(PodSpec.Mark.NOT_SAFE_TO_EVICT) ? "safe-to-evict=false" : ANNOTATION;
        return Finding.warning(ID)
                .about(owner)
                .saying(
                        "%s is annotated %s, but a drain of %s still evicts it."
                                .formatted(Evictees.describe(owner, pods), annotation, roll.nodes()),
                        "Let its work finish first, or protect it with a PDB.");
    }
}
