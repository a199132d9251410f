package dev.upshift.check.drain;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.RuleBook;
import dev.upshift.catalog.Subject;
import dev.upshift.check.Evidence;
import dev.upshift.check.NodeReplacement;
import dev.upshift.check.Rule;
import dev.upshift.check.Situation;
import dev.upshift.model.Finding;
import dev.upshift.model.Severity;
import dev.upshift.model.kube.Compute;
import dev.upshift.policy.scheduling.Placement;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Finds pods that tolerate a cordon. They are rescheduled onto the node being drained, because it is the emptiest. */
@AutoService(Explained.class)
public final class ToleratesCordon implements Rule {
    private static final String ID = "tolerates-every-taint";

    @Override
    public List<RuleBook.Entry> explanations() {
        return List.of(Subject.DRAINING.rule(
                ID,
                "The pod can be scheduled again on the cordoned node that it was evicted from, so the drain"
                        + " never finishes.",
                "Remove the tolerations that the pod does not need."));
    }

    @Override
    public Set<Situation> waivedIn() {
        return Set.of(Situation.OFFLINE_ROLL);
    }

    @Override
    public Stream<Finding> beforeRoll(NodeReplacement roll, Evidence evidence) {
        Severity severity = roll.nodes().compute() == Compute.MANAGED ? HeldPods.severity(roll) : Severity.WARNING;
        return Evictees.judge(
                roll,
                evidence,
                pod -> pod.controller() != null && Placement.toleratesCordon(pod.spec()),
                (owner, pods) -> Finding.of(ID, severity)
                        .about(owner)
                        .saying(
                                Evictees.describe(owner, pods)
                                        + " tolerates the taint of a cordoned node, so it can be scheduled again on a node that is being drained.",
                                "Change it to tolerate only the taints that it needs, each by its key."));
    }
}
