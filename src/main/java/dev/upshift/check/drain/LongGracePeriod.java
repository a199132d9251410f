package dev.upshift.check.drain;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.RuleBook;
import dev.upshift.catalog.Subject;
import dev.upshift.check.Evidence;
import dev.upshift.check.Roll;
import dev.upshift.check.Rule;
import dev.upshift.check.Situation;
import dev.upshift.model.Durations;
import dev.upshift.model.Finding;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.Pod;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

@AutoService(Explained.class)
public final class LongGracePeriod implements Rule {
    private static final String ID = "long-grace-period";
    private static final Duration EKS_WAITS = Duration.ofMinutes(15);

    @Override
    public List<RuleBook.Entry> explanations() {
        return List.of(Subject.DRAINING.rule(
                ID, "EKS gives a node 15 minutes to drain.", "Move such pods off the group before the roll."));
    }

    @Override
    public Set<Situation> waivedIn() {
        return Set.of(Situation.OUR_DRAIN, Situation.OFFLINE_ROLL);
    }

    @Override
    public Stream<Finding> beforeRoll(Roll roll, Evidence evidence) {
        Predicate<Pod> slow = pod ->
                roll.nodes().compute() == Compute.MANAGED && pod.spec().gracePeriodSeconds() > EKS_WAITS.toSeconds();
        return Evictees.judge(
                roll,
                evidence,
                slow,
                (owner, pods) -> Finding.warning(ID)
                        .about(owner)
                        .saying(
                                "%s may take %s to stop, and EKS waits %s for a node to drain."
                                        .formatted(
                                                Evictees.describe(owner, pods),
                                                Durations.format(Duration.ofSeconds(
                                                        pods.get(0).spec().gracePeriodSeconds())),
                                                Durations.format(EKS_WAITS)),
                                "If it really takes that long, move its pods off the group before the roll."));
    }
}
