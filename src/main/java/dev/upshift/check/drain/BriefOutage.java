package dev.upshift.check.drain;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.RuleBook;
import dev.upshift.catalog.Subject;
import dev.upshift.check.Evidence;
import dev.upshift.check.Roll;
import dev.upshift.check.Rule;
import dev.upshift.check.Situation;
import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.PodSpec;
import dev.upshift.model.kube.Workload;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Workloads that a drain takes out of service for a moment, although it breaks no rule. */
@AutoService(Explained.class)
public final class BriefOutage implements Rule {
    private static final String SINGLE = "single-replica";
    private static final String ONE_NODE = "replicas-on-one-node";
    private static final String NO_PROBE = "no-readiness-probe";

    @Override
    public List<RuleBook.Entry> explanations() {
        return List.of(
                Subject.DRAINING.rule(
                        SINGLE,
                        "The workload is down while its pod moves. One that is scaled to zero, or that an"
                                + " autoscaler keeps above one, is not reported.",
                        "Add a replica."),
                Subject.DRAINING.rule(ONE_NODE, "One drain takes all its pods.", "Spread them, or give them a budget."),
                Subject.DRAINING.rule(
                        NO_PROBE,
                        "A new pod counts as serving at once, so a budget lets the next one go too early.",
                        "Add a readiness probe."));
    }

    @Override
    public Set<Situation> waivedIn() {
        return Set.of(Situation.OFFLINE_ROLL);
    }

    @Override
    public Stream<Finding> beforeRoll(Roll roll, Evidence evidence) {
        return evidence.workloadsEvictedBy(roll)
                .flatMap(workload -> Stream.concat(spread(workload, evidence).stream(), probe(workload).stream()));
    }

    private static Optional<Finding> spread(Workload workload, Evidence evidence) {
        ObjectRef ref = workload.ref();
        if (workload.replicas().desired() == 1) {
            boolean keptAtMore = evidence.inventory().autoscalers().stream()
                    .anyMatch(scaler -> scaler.target().equals(ref) && scaler.minReplicas() > 1);
            return keptAtMore
                    ? Optional.empty()
                    : Optional.of(Finding.warning(SINGLE)
                            .about(ref)
                            .saying(
                                    ref + " has one replica, so it is down while that moves.",
                                    "Add a replica, unless a short outage is fine."));
        }
        List<Pod> pods = evidence.podsOf(ref);
        boolean together =
                pods.size() > 1 && pods.stream().map(Pod::node).distinct().count() == 1;
        return together
                ? Optional.of(
                        Finding.warning(ONE_NODE)
                                .about(ref)
                                .saying(
                                        "All %d pods of %s are on node %s."
                                                .formatted(
                                                        pods.size(),
                                                        ref,
                                                        pods.get(0).node()),
                                        "Spread them with a topology spread constraint, or give them a budget so that they move one by one."))
                : Optional.empty();
    }

    private static Optional<Finding> probe(Workload workload) {
        return Optional.of(workload.ref())
                .filter(ref -> workload.template().has(PodSpec.Mark.NO_READINESS_PROBE))
                .map(ref -> Finding.warning(NO_PROBE)
                        .about(ref)
                        .saying(
                                ref + " has no readiness probe, so a new pod counts as serving the moment it starts.",
                                "Add one, if it takes requests or starts slowly."));
    }
}
