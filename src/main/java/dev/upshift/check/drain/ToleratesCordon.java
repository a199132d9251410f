package dev.upshift.check.drain;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.Subject;
import dev.upshift.check.Evidence;
import dev.upshift.check.NodeReplacement;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import dev.upshift.model.RuleId;
import dev.upshift.model.Severity;
import dev.upshift.model.kube.Compute;
import dev.upshift.policy.scheduling.Placement;
import java.util.stream.Stream;

/** Finds pods that tolerate a cordon. They are rescheduled onto the node being drained, because it is the emptiest. */
@AutoService(Explained.class)
public final class ToleratesCordon extends Rule {

    public ToleratesCordon() {
        super(
                waivedIn(Situation.EMPTY_NODEGROUP),
                Subject.DRAINING.rule(
                        RuleId.TOLERATES_EVERY_TAINT,
                        "The pod can be scheduled again on the cordoned node that it was evicted from, so the drain"
                                + " never finishes.",
                        "Remove the tolerations that the pod does not need."));
    }

    @Override
    public Stream<Finding> beforeReplacement(NodeReplacement update, Evidence evidence) {
        Severity severity = update.nodes().compute() == Compute.MANAGED ? HeldPods.severity(update) : Severity.WARNING;
        return Evictees.of(update, evidence, pod -> pod.controller() != null && Placement.toleratesCordon(pod.spec()))
                .map(pods -> pods.finding(
                        RuleId.TOLERATES_EVERY_TAINT,
                        severity,
                        pods
                                + " tolerates the taint of a cordoned node, so it can be scheduled again on a node that is being drained.",
                        "Change it to tolerate only the taints that it needs, each by its key."));
    }
}
