package dev.upshift.check.drain;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.Operators;
import dev.upshift.catalog.RuleBook;
import dev.upshift.catalog.Subject;
import dev.upshift.check.Evidence;
import dev.upshift.check.NodeReplacement;
import dev.upshift.check.Rule;
import dev.upshift.check.Situation;
import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.kube.Pod;
import dev.upshift.policy.scheduling.OperatedPods;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds running Jobs and CI runners, which only Upshift's own drain waits for. */
@AutoService(Explained.class)
public final class InterruptedWork implements Rule {
    private static final String ID = "job-interrupted";

    @Override
    public List<RuleBook.Entry> explanations() {
        return List.of(Subject.DRAINING.rule(
                ID,
                "EKS and Karpenter evict a running Job or CI runner at once. A Job starts a new pod, and a CI job is lost. Upshift's own drain waits for both, up to timeouts.jobs.",
                "Upgrade when no jobs are running, or pause whatever starts them."));
    }

    @Override
    public Set<Situation> waivedIn() {
        return Set.of(Situation.OUR_DRAIN, Situation.OFFLINE_ROLL);
    }

    @Override
    public Stream<Finding> beforeRoll(NodeReplacement roll, Evidence evidence) {
        OperatedPods operated = evidence.operated();
        Instant now = evidence.snapshot().takenAt();
        Map<Boolean, List<Pod>> byJob = evidence.evictedBy(roll)
                .filter(pod -> operated.runsToCompletion(pod) && !pod.spec().isDoNotDisruptAt(now))
                .collect(Collectors.partitioningBy(pod -> pod.isControlledBy("Job")));
        Stream<Finding> jobs = Evictees.judge(
                requireNonNull(byJob.get(true)).stream(),
                (job, pods) -> Finding.info(ID)
                        .about(job)
                        .saying(
                                job + " is running, and starts over in a new pod if a drain evicts it.",
                                "If it must not be interrupted, let it finish first."));
        // Runners come and go, so one finding stands for all those of a namespace.
        Map<String, List<Pod>> runners = requireNonNull(byJob.get(false)).stream()
                .collect(groupingBy(
                        pod -> operated.operatorOf(pod).orElseThrow().groupOf(pod), TreeMap::new, Collectors.toList()));
        return Stream.concat(runners.values().stream().map(pods -> lost(pods.get(0), operated)), jobs);
    }

    private static Finding lost(Pod pod, OperatedPods operated) {
        Operators.Operator operator = operated.operatorOf(pod).orElseThrow();
        return Finding.warning(ID)
                .about(ObjectRef.of("Namespace", pod.namespace()))
                .keyedBy(operator.title())
                .saying(
                        "Namespace %s has running pods of %s, which the drain does not wait for. %s"
                                .formatted(pod.namespace(), operator.title(), operator.how()),
                        operator.fix());
    }
}
