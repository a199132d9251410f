package dev.upshift.check.health;

import static java.util.stream.Collectors.groupingBy;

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
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds unhealthy pods outside Deployments, StatefulSets and DaemonSets: those with no controller, and operators' pods.
 */
@AutoService(Explained.class)
public final class PodUnhealthy implements Rule {
    private static final String ID = "pod-unhealthy";

    @Override
    public List<RuleBook.Entry> explanations() {
        return List.of(Subject.HEALTH.rule(
                ID,
                "A pod is not Ready, and it has no controller or belongs to an operator, a Rollout or another custom controller. With a plan, this is a blocker only if the pod was healthy when the plan was made.",
                "Read its events and logs."));
    }

    @Override
    public Set<Situation> waivedIn() {
        return Set.of(Situation.OFFLINE_ROLL, Situation.HOP_WITHOUT_NODES);
    }

    @Override
    public Stream<Finding> beforeHop(ControlPlaneMove hop, Evidence evidence) {
        return judge(
                evidence.snapshot().kubernetes().pods().stream().filter(pod -> pod.controller() != null),
                evidence,
                evidence::wasHealthy);
    }

    @Override
    public Stream<Finding> beforeRoll(NodeReplacement roll, Evidence evidence) {
        Stream<Pod> moved = evidence.movingPodsOf(roll.nodes())
                .filter(pod -> pod.controller() != null && isLoose(pod))
                .map(Pod::workload)
                .distinct()
                .flatMap(owner -> evidence.podsOf(owner).stream());
        return judge(moved, evidence, evidence::wasHealthy);
    }

    @Override
    public Stream<Finding> afterwards(List<Goal> goals, Evidence evidence) {
        return judge(
                evidence.snapshot().kubernetes().pods().stream()
                        .filter(pod -> !pod.ready() && evidence.expectsHealthy(pod.controllerOrSelf())),
                evidence,
                evidence::expectsHealthy);
    }

    private static boolean isLoose(Pod pod) {
        return !pod.isControlledBy("Node")
                && Workload.Kind.of(pod.controllerOrSelf()).isEmpty();
    }

    private static Stream<Finding> judge(Stream<Pod> pods, Evidence evidence, Predicate<ObjectRef> blocks) {
        Map<ObjectRef, List<Pod>> unready = pods.filter(pod -> !pod.ready()
                        && pod.isActive()
                        && isLoose(pod)
                        && !evidence.operated().runsToCompletion(pod))
                .collect(groupingBy(Pod::workload, TreeMap::new, Collectors.toList()));
        return unready.entrySet().stream().map(owned -> judge(owned.getKey(), owned.getValue(), blocks));
    }

    private static Finding judge(ObjectRef owner, List<Pod> unready, Predicate<ObjectRef> blocks) {
        String state = owner.kind().equals("Pod")
                ? " is not ready"
                : " has pods not ready: "
                        + Words.some(unready.stream().map(Pod::name).toList());
        return Finding.of(
                        ID,
                        unready.stream().map(Pod::controllerOrSelf).anyMatch(blocks)
                                ? Severity.BLOCKER
                                : Severity.WARNING)
                .about(owner)
                .mayPass()
                .saying(owner + state + WorkloadUnhealthy.causes(unready) + ".", "Read the pods' events and logs.");
    }
}
