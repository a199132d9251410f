package dev.upshift.check.health;

import static java.util.stream.Collectors.toCollection;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.Subject;
import dev.upshift.check.ControlPlaneMove;
import dev.upshift.check.Evidence;
import dev.upshift.check.NodeReplacement;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.RuleId;
import dev.upshift.model.Severity;
import dev.upshift.model.Words;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.Workload;
import dev.upshift.model.snapshot.Availability;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.plan.Goal;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Finds workloads with too few Ready pods. One that serves as well as its baseline says is only a warning. */
@AutoService(Explained.class)
public final class WorkloadUnhealthy extends Rule {

    public static final Set<RuleId> RULES = Set.of(RuleId.WORKLOAD_UNHEALTHY, RuleId.POD_UNHEALTHY);

    public WorkloadUnhealthy() {
        super(
                waivedIn(Situation.EMPTY_NODEGROUP, Situation.NO_NODES),
                Subject.HEALTH.rule(
                        RuleId.WORKLOAD_UNHEALTHY,
                        "A workload has too few Ready pods, or its containers keep restarting. With a plan, this is a blocker only if it has fewer Ready pods than when the plan was made, when a stage began or, at the end of a rollback, before the upgrade.",
                        "Read its pods' events and logs."),
                Subject.HEALTH.rule(
                        RuleId.POD_UNHEALTHY,
                        "A pod is not Ready, and it has no controller or belongs to an operator, a Rollout or another custom controller. With a plan, this is a blocker only if its controller had more Ready pods earlier.",
                        "Read its events and logs."));
    }

    @Override
    public Stream<Finding> beforeUpgrade(ControlPlaneMove move, Evidence evidence) {
        Snapshot.Kubernetes objects = evidence.snapshot().kubernetes();
        Stream<Pod> controlled = objects.pods().stream().filter(pod -> pod.controller() != null);
        return Stream.concat(
                ofPods(controlled, evidence, Severity.WARNING),
                ofWorkloads(objects.workloads().stream(), evidence, Severity.WARNING));
    }

    @Override
    public Stream<Finding> beforeReplacement(NodeReplacement update, Evidence evidence) {
        Stream<Workload> moved = evidence.movingPodsOf(update.nodes())
                .map(Pod::controllerOrSelf)
                .distinct()
                .flatMap(owner -> evidence.workload(owner).stream());
        Stream<Pod> loose = evidence.movingPodsOf(update.nodes())
                .filter(pod -> pod.controller() != null && isLoose(pod))
                .map(Pod::workload)
                .distinct()
                .flatMap(owner -> evidence.podsOf(owner).stream());
        return Stream.concat(ofPods(loose, evidence, Severity.WARNING), ofWorkloads(moved, evidence, Severity.WARNING));
    }

    @Override
    public Finding inRollback(Finding finding, NodeReplacement update, Evidence evidence) {
        return checkedAfterRollback(finding);
    }

    @Override
    public Stream<Finding> afterwards(List<Goal> goals, Evidence evidence) {
        Snapshot.Kubernetes objects = evidence.snapshot().kubernetes();
        Stream<Pod> expected =
                objects.pods().stream().filter(pod -> !pod.ready() && evidence.expectsHealthy(pod.controllerOrSelf()));
        return Stream.concat(
                ofPods(expected, evidence, Severity.BLOCKER),
                ofWorkloads(objects.workloads().stream(), evidence, Severity.BLOCKER));
    }

    private static Stream<Finding> ofWorkloads(Stream<Workload> workloads, Evidence evidence, Severity withoutPlan) {
        int nodesNotReady =
                Availability.countNotReady(evidence.snapshot().kubernetes().nodes());
        return workloads
                .filter(workload -> !workload.isHealthy())
                .map(workload -> Availability.of(workload, nodesNotReady))
                .map(now -> describe(
                        now,
                        evidence.podsOf(now.workload()),
                        severityOf(now, evidence, withoutPlan),
                        evidence.wasHealthy(now.workload()) ? " It was healthy earlier." : ""));
    }

    private static Severity severityOf(Availability now, Evidence evidence, Severity withoutPlan) {
        return evidence.baseline()
                .map(before -> before.isDegraded(now) ? Severity.BLOCKER : Severity.WARNING)
                .orElse(withoutPlan);
    }

    /** The blocker for a workload that serves worse than its baseline says. */
    public static Finding degraded(Availability now, List<Pod> pods) {
        return describe(now, pods, Severity.BLOCKER, " It was healthy earlier.");
    }

    /** The blocker for a pod that may be Ready now, but whose containers have just restarted. */
    public static Finding restarted(Pod pod) {
        return finding(pod.workload(), Severity.BLOCKER)
                .saying(
                        "%s keeps restarting: pod %s on node %s has %s."
                                .formatted(
                                        pod.workload(), pod.name(), pod.node(), Words.count(pod.restarts(), "restart")),
                        "Read the logs of the container's last run, with 'kubectl logs --previous'.");
    }

    /** The blocker for the pods of one workload that do not work on a canary's nodes. */
    public static Finding failingOnCanary(List<Pod> pods) {
        ObjectRef workload = pods.get(0).workload();
        int restarts = pods.stream().mapToInt(Pod::restarts).sum();
        List<String> places = pods.stream()
                .map(pod -> "pod " + pod.name() + " on " + pod.node())
                .toList();
        String restarted = restarts == 0 ? "" : ", with " + Words.count(restarts, "restart");
        return finding(workload, Severity.BLOCKER)
                .saying(
                        "%s failed on the new nodes%s: %s%s."
                                .formatted(workload, causes(pods), Words.some(places), restarted),
                        "Find the cause in your log store, because the undo deletes these pods. Then fix the workload or the node image.");
    }

    private static Finding describe(Availability now, List<Pod> pods, Severity severity, String remark) {
        ObjectRef owner = now.workload();
        if (Workload.Kind.of(owner).isPresent()) {
            return finding(owner, severity)
                    .saying(
                            "%s has %d of %d pods ready%s.%s"
                                    .formatted(owner, now.ready(), now.desired(), causes(pods), remark),
                            "Read its pods' events and logs. If this state is acceptable, ignore the finding in the settings.");
        }
        List<String> unready =
                pods.stream().filter(pod -> !pod.ready()).map(Pod::name).toList();
        String state = owner.is(ObjectKind.POD) ? " is not ready" : " has pods not ready: " + Words.some(unready);
        return finding(owner, severity).saying(owner + state + causes(pods) + ".", "Read the pods' events and logs.");
    }

    private static Finding.Builder finding(ObjectRef owner, Severity severity) {
        RuleId rule = Workload.Kind.of(owner).isPresent() ? RuleId.WORKLOAD_UNHEALTHY : RuleId.POD_UNHEALTHY;
        return Finding.of(rule, severity).about(owner).mayPass();
    }

    private static String causes(List<Pod> pods) {
        SortedSet<String> reasons = pods.stream()
                .filter(pod -> !pod.ready())
                .flatMap(pod -> Stream.ofNullable(pod.waitingReason()))
                .collect(toCollection(TreeSet::new));
        return reasons.isEmpty() ? "" : " (" + Words.some(reasons) + ")";
    }

    /** A pod outside Deployments, StatefulSets and DaemonSets: one with no controller, or an operator's. */
    private static boolean isLoose(Pod pod) {
        return !pod.isControlledBy(ObjectKind.NODE)
                && Workload.Kind.of(pod.controllerOrSelf()).isEmpty();
    }

    private static Stream<Finding> ofPods(Stream<Pod> pods, Evidence evidence, Severity withoutPlan) {
        return pods.filter(pod -> !pod.ready()
                        && pod.isActive()
                        && isLoose(pod)
                        && !evidence.operated().runsToCompletion(pod))
                .map(Pod::workload)
                .distinct()
                .sorted()
                .map(owner -> Availability.of(owner, evidence.podsOf(owner)))
                .map(now -> describe(now, evidence.podsOf(now.workload()), severityOf(now, evidence, withoutPlan), ""));
    }
}
