package dev.upshift.check.drain;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.Operators;
import dev.upshift.catalog.Subject;
import dev.upshift.check.Evidence;
import dev.upshift.check.NodeReplacement;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.RuleId;
import dev.upshift.model.Severity;
import dev.upshift.model.kube.Pod;
import dev.upshift.policy.scheduling.OperatedPods;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds running Jobs and CI runners, which only Upshift's own drain waits for. */
@AutoService(Explained.class)
public final class InterruptedWork extends Rule {

    public InterruptedWork() {
        super(
                waivedIn(Situation.OWN_DRAIN, Situation.EMPTY_NODEGROUP),
                Subject.DRAINING.rule(
                        RuleId.JOB_INTERRUPTED,
                        "EKS and Karpenter evict a running Job or CI runner at once. A Job starts a new pod, and a CI job is lost. Upshift's own drain waits for both, up to timeouts.jobs.",
                        "Upgrade when no jobs are running, or pause whatever starts them."));
    }

    @Override
    public Stream<Finding> beforeReplacement(NodeReplacement update, Evidence evidence) {
        OperatedPods operated = evidence.operated();
        Instant now = evidence.snapshot().takenAt();
        List<Pod> running = evidence.evictedBy(update)
                .filter(pod -> operated.runsToCompletion(pod) && !pod.spec().isDoNotDisruptAt(now))
                .toList();
        Predicate<Pod> isOfJob = pod -> pod.isControlledBy(ObjectKind.JOB);
        Stream<Finding> jobs = Evictees.of(running.stream().filter(isOfJob))
                .map(job -> job.finding(
                        RuleId.JOB_INTERRUPTED,
                        Severity.INFO,
                        job.owner() + " is running, and starts over in a new pod if a drain evicts it.",
                        "If it must not be interrupted, let it finish first."));
        // Runners come and go, so one finding stands for all those of a namespace.
        Map<String, Pod> runners = new TreeMap<>();
        running.stream()
                .filter(isOfJob.negate())
                .forEach(pod -> runners.putIfAbsent(
                        operated.operatorOf(pod).orElseThrow().groupOf(pod), pod));
        return Stream.concat(runners.values().stream().map(pod -> lost(pod, operated)), jobs);
    }

    private static Finding lost(Pod pod, OperatedPods operated) {
        Operators.Operator operator = operated.operatorOf(pod).orElseThrow();
        return Finding.warning(RuleId.JOB_INTERRUPTED)
                .about(ObjectKind.NAMESPACE.named(pod.namespace()))
                .keyedBy(operator.title())
                .saying(
                        "Namespace %s has running pods of %s, which the drain does not wait for. %s"
                                .formatted(pod.namespace(), operator.title(), operator.how()),
                        operator.fix());
    }
}
