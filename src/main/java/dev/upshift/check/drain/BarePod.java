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
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.PodSpec;
import java.util.function.Predicate;
import java.util.stream.Stream;

@AutoService(Explained.class)
public final class BarePod extends Rule {

    public BarePod() {
        super(
                waivedIn(Situation.OWN_DRAIN),
                Subject.DRAINING.rule(
                        RuleId.BARE_POD,
                        "A pod that has no controller is not recreated after it is evicted.",
                        "Manage the pod with a controller, such as a Deployment, or delete it."));
    }

    @Override
    public Stream<Finding> beforeReplacement(NodeReplacement update, Evidence evidence) {
        Predicate<Pod> isBare =
                pod -> pod.controller() == null && !evidence.operated().runsToCompletion(pod);
        return Evictees.of(update, evidence, isBare)
                .map(bare -> bare.finding(
                        RuleId.BARE_POD,
                        bare.first().spec().has(PodSpec.Mark.SAFE_TO_EVICT)
                                ? Severity.WARNING
                                : HeldPods.severity(update),
                        bare + " on " + update.nodes()
                                + " has no controller, so it is not recreated after it is evicted.",
                        "Manage it with a Deployment or a Job, or delete it if it is not needed."));
    }
}
