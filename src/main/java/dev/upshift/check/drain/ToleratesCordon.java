package dev.upshift.check.drain;

import dev.upshift.check.Evidence;
import dev.upshift.check.Roll;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import dev.upshift.model.Severity;
import dev.upshift.model.kube.Compute;
import dev.upshift.policy.Placement;
import java.util.stream.Stream;

/** Such a pod is put back on the node that is being drained, which is the emptiest. */
public final class ToleratesCordon implements Rule {
    private static final String ID = "tolerates-every-taint";

    @Override
    public Stream<Finding> beforeRoll(Roll roll, Evidence evidence) {
        Severity severity = roll.nodes().compute() == Compute.MANAGED ? HeldPods.severity(roll) : Severity.WARNING;
        return Evictees.judge(
                roll,
                evidence,
                pod -> pod.controller() != null && Placement.toleratesCordon(pod.spec()),
                (owner, pods) -> Finding.of(ID, severity)
                        .about(owner)
                        .saying(
                                Evictees.describe(owner, pods)
                                        + " tolerates the taint of a cordoned node, so it can come back to one that is being drained.",
                                "Have it tolerate only the taints that it needs, by key."));
    }
}
