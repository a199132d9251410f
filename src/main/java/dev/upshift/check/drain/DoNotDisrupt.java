package dev.upshift.check.drain;

import static java.util.stream.Collectors.toSet;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Components;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.Subject;
import dev.upshift.check.Evidence;
import dev.upshift.check.NodeReplacement;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.RuleId;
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
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Karpenter honours its own annotation, and is held up by it. A node group update honours neither annotation. */
@AutoService(Explained.class)
public final class DoNotDisrupt extends Rule {
    private static final String ANNOTATION = "karpenter.sh/do-not-disrupt";
    private static final Version READS_DURATIONS = Version.parse("1.12");

    /** How long a run waits for Karpenter to replace the nodes of a NodePool. */
    private static final Duration LONGEST_WAIT = Duration.ofHours(12);

    public DoNotDisrupt() {
        super(
                waivedIn(Situation.OWN_DRAIN, Situation.EMPTY_NODEGROUP),
                Subject.DRAINING.rule(
                        RuleId.DO_NOT_DISRUPT,
                        "Karpenter does not replace a node that has this annotation, or that runs a pod with it,"
                                + " including a DaemonSet pod. If the value is a duration, it applies until it expires. With"
                                + " terminationGracePeriod on the NodePool, a pod's annotation only delays the eviction. A"
                                + " node group update ignores the annotation, and evicts the pod.",
                        "Remove the annotation for the upgrade, or let the work finish first."));
    }

    @Override
    public Stream<Finding> beforeReplacement(NodeReplacement update, Evidence evidence) {
        Instant now = evidence.snapshot().takenAt();
        Predicate<Pod> isAnnotated = pod -> pod.spec().isDoNotDisruptAt(now);
        Predicate<Pod> isNotSafe = pod -> pod.spec().has(PodSpec.Mark.NOT_SAFE_TO_EVICT);
        Stream<Finding> ignored = Evictees.of(
                        update, evidence, update.isByKarpenter() ? isNotSafe : isNotSafe.or(isAnnotated))
                .map(pods -> evictedAnyway(pods, update));
        if (!update.isByKarpenter()) {
            return ignored;
        }
        Stream<Pod> all = evidence.nodesOf(update.nodes()).stream().flatMap(node -> evidence.podsOn(node).stream());
        Stream<Finding> held = Evictees.of(all.filter(isAnnotated)).map(pods -> holdsUp(pods, update, evidence));
        return Stream.of(held, annotatedNodes(update, evidence), ignored).flatMap(Function.identity());
    }

    private static Finding holdsUp(Evictees held, NodeReplacement update, Evidence evidence) {
        String annotated = held + " is annotated " + ANNOTATION;
        Optional<String> period = evidence.terminationGracePeriodOf(update.nodes());
        if (period.isPresent()) {
            return held.finding(
                    RuleId.DO_NOT_DISRUPT,
                    Severity.WARNING,
                    "%s, which delays each node of %s by up to its terminationGracePeriod (%s). The pod is then deleted."
                            .formatted(annotated, update.nodes(), period.get()),
                    "Let its work finish first, or remove the annotation for the upgrade.");
        }
        Instant now = evidence.snapshot().takenAt();
        List<Pod> pods = held.pods();
        Optional<Instant> until = pods.stream().anyMatch(pod -> pod.spec().has(PodSpec.Mark.DO_NOT_DISRUPT))
                ? Optional.empty()
                : pods.stream()
                        .flatMap(pod -> Stream.ofNullable(pod.spec().doNotDisruptUntil()))
                        .max(Comparator.naturalOrder());
        // A Job finishes and a short duration runs out, and the node is replaced then.
        boolean passes = held.owner().is(ObjectKind.JOB)
                || until.filter(end -> end.isBefore(now.plus(LONGEST_WAIT))).isPresent();
        boolean ignoredSoFar = until.isPresent() && !readsDurations(evidence);
        return held.finding(
                RuleId.DO_NOT_DISRUPT,
                passes || ignoredSoFar ? Severity.WARNING : Severity.BLOCKER,
                "%s, which blocks the replacement of %s%s%s."
                        .formatted(
                                annotated,
                                update.nodes(),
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

    private static Stream<Finding> annotatedNodes(NodeReplacement update, Evidence evidence) {
        Set<String> nodes =
                evidence.nodesOf(update.nodes()).stream().map(Node::name).collect(toSet());
        return evidence.inventory()
                .traits(FeatureUsage.Kind.DO_NOT_DISRUPT_NODE)
                .filter(usage -> nodes.contains(usage.object().name()))
                .map(usage -> Finding.blocker(RuleId.DO_NOT_DISRUPT)
                        .about(usage.object())
                        .saying(
                                usage.object() + " is annotated " + ANNOTATION + ", so it is never replaced.",
                                "Remove the annotation."));
    }

    private static Finding evictedAnyway(Evictees pods, NodeReplacement update) {
        String annotation =
                pods.first().spec().has(PodSpec.Mark.NOT_SAFE_TO_EVICT) ? "safe-to-evict=false" : ANNOTATION;
        return pods.finding(
                RuleId.DO_NOT_DISRUPT,
                Severity.WARNING,
                "%s is annotated %s, but a drain of %s still evicts it.".formatted(pods, annotation, update.nodes()),
                "Let its work finish first, or protect it with a PDB.");
    }
}
