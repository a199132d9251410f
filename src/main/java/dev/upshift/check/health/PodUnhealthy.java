package dev.upshift.check.health;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.RuleBook;
import dev.upshift.catalog.Subject;
import dev.upshift.check.Evidence;
import dev.upshift.check.Phrases;
import dev.upshift.check.Rule;
import dev.upshift.model.Baseline;
import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.kube.Pod;
import dev.upshift.plan.Goal;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Pods that no Deployment, StatefulSet or DaemonSet answers for: bare ones, and those of operators. */
@AutoService(Explained.class)
public final class PodUnhealthy implements Rule {
    private static final String ID = "pod-unhealthy";

    @Override
    public List<RuleBook.Entry> explanations() {
        return List.of(Subject.HEALTH.rule(
                ID, "A bare pod, or one of an operator, is not ready.", "Read its events and logs."));
    }

    @Override
    public Stream<Finding> afterwards(List<Goal> goals, Evidence evidence) {
        return Baseline.loosePods(evidence.snapshot().kubernetes()).entrySet().stream()
                .filter(owned -> evidence.expectsHealthy(owned.getKey()))
                .flatMap(owned -> judge(owned.getKey(), owned.getValue()).stream());
    }

    private static Optional<Finding> judge(ObjectRef owner, List<Pod> pods) {
        List<String> unready =
                pods.stream().filter(pod -> !pod.ready()).map(Pod::name).toList();
        if (unready.isEmpty()) {
            return Optional.empty();
        }
        String state = owner.kind().equals("Pod") ? " is not ready" : " has pods not ready: " + Phrases.some(unready);
        return Optional.of(Finding.blocker(ID)
                .about(owner)
                .mayPass()
                .saying(owner + state + WorkloadUnhealthy.causes(pods) + ".", "Read the pods' events and logs."));
    }
}
