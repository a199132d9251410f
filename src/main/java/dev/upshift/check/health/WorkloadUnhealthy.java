package dev.upshift.check.health;

import static java.util.stream.Collectors.toCollection;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.RuleBook;
import dev.upshift.catalog.Subject;
import dev.upshift.check.ControlPlaneMove;
import dev.upshift.check.Evidence;
import dev.upshift.check.NodeReplacement;
import dev.upshift.check.Rule;
import dev.upshift.check.Situation;
import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Severity;
import dev.upshift.model.Words;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.Workload;
import dev.upshift.plan.Goal;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds workloads with too few Ready pods. One that was unhealthy before the plan was made is only a warning. */
@AutoService(Explained.class)
public final class WorkloadUnhealthy implements Rule {
    private static final String ID = "workload-unhealthy";

    @Override
    public List<RuleBook.Entry> explanations() {
        return List.of(Subject.HEALTH.rule(
                ID,
                "A workload has too few Ready pods. With a plan, this is a blocker only if the workload was"
                        + " healthy when the plan was made or, at the end of a rollback, before the upgrade.",
                "Read its pods' events and logs."));
    }

    @Override
    public Set<Situation> waivedIn() {
        return Set.of(Situation.OFFLINE_ROLL, Situation.HOP_WITHOUT_NODES);
    }

    @Override
    public Stream<Finding> beforeHop(ControlPlaneMove hop, Evidence evidence) {
        return judge(evidence.snapshot().kubernetes().workloads().stream(), evidence, evidence::wasHealthy);
    }

    @Override
    public Stream<Finding> beforeRoll(NodeReplacement roll, Evidence evidence) {
        Stream<Workload> moved = evidence.movingPodsOf(roll.nodes())
                .map(Pod::controllerOrSelf)
                .distinct()
                .flatMap(owner -> evidence.workload(owner).stream());
        return judge(moved, evidence, evidence::wasHealthy);
    }

    @Override
    public Stream<Finding> afterwards(List<Goal> goals, Evidence evidence) {
        return judge(evidence.snapshot().kubernetes().workloads().stream(), evidence, evidence::expectsHealthy);
    }

    private static Stream<Finding> judge(Stream<Workload> workloads, Evidence evidence, Predicate<ObjectRef> blocks) {
        return workloads.filter(workload -> !workload.isHealthy()).map(workload -> {
            ObjectRef ref = workload.ref();
            String summary = "%s has %d of %d pods ready%s.%s"
                    .formatted(
                            ref,
                            workload.replicas().ready(),
                            workload.replicas().desired(),
                            causes(evidence.podsOf(ref)),
                            evidence.wasHealthy(ref) ? " It was healthy earlier." : "");
            return Finding.of(ID, blocks.test(ref) ? Severity.BLOCKER : Severity.WARNING)
                    .about(ref)
                    .mayPass()
                    .saying(
                            summary,
                            "Read its pods' events and logs. If this state is acceptable, ignore the finding in the settings.");
        });
    }

    static String causes(List<Pod> pods) {
        SortedSet<String> reasons = pods.stream()
                .filter(pod -> !pod.ready())
                .flatMap(pod -> Stream.ofNullable(pod.waitingReason()))
                .collect(toCollection(TreeSet::new));
        return reasons.isEmpty() ? "" : " (" + Words.some(reasons) + ")";
    }
}
