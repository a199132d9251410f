package dev.upshift.check.drain;

import dev.upshift.check.Evidence;
import dev.upshift.check.Roll;
import dev.upshift.check.Rule;
import dev.upshift.model.Durations;
import dev.upshift.model.Finding;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.Pod;
import java.time.Duration;
import java.util.function.Predicate;
import java.util.stream.Stream;

public final class LongGracePeriod implements Rule {
    private static final String ID = "long-grace-period";
    private static final Duration EKS_WAITS = Duration.ofMinutes(15);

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
