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
import dev.upshift.model.kube.PodSpec;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

@AutoService(Explained.class)
public final class BarePod implements Rule {
    private static final String ID = "bare-pod";

    @Override
    public List<RuleBook.Entry> explanations() {
        return List.of(Subject.DRAINING.rule(
                ID,
                "A pod that has no controller is not recreated after it is evicted.",
                "Manage the pod with a controller, such as a Deployment, or delete it."));
    }

    @Override
    public Set<Situation> waivedIn() {
        return Set.of(Situation.OUR_DRAIN);
    }

    @Override
    public Stream<Finding> beforeRoll(NodeReplacement roll, Evidence evidence) {
        return Evictees.judge(
                roll,
                evidence,
                pod -> pod.controller() == null && !evidence.operated().runsToCompletion(pod),
                (pod, pods) -> Finding.of(
                                ID,
                                pods.get(0).spec().has(PodSpec.Mark.SAFE_TO_EVICT)
                                        ? Severity.WARNING
                                        : HeldPods.severity(roll))
                        .about(pod)
                        .saying(
                                pod + " on " + roll.nodes()
                                        + " has no controller, so it is not recreated after it is evicted.",
                                "Manage it with a Deployment or a Job, or delete it if it is not needed."));
    }
}
