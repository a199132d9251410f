package dev.upshift.run;

import dev.upshift.check.rules.Gates;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Problem;
import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.Words;
import dev.upshift.model.aws.ec2.ScalingGroup;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.Node;
import dev.upshift.model.settings.Timeout;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.plan.Action;
import dev.upshift.plan.Goal;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Precautions;
import dev.upshift.plan.Step;
import dev.upshift.plan.StepId;
import dev.upshift.run.journal.Event;
import dev.upshift.run.journal.EventRecorder;
import dev.upshift.run.step.api.LiveView;
import dev.upshift.run.step.api.StalePlan;
import dev.upshift.run.step.api.WaitTimer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The gate: the safety checks that run immediately before a step changes anything. A step starts only if the plan is
 * not stale and no finding blocks it.
 */
final class StepGate {
    /** A step's changes can take several polls, so a gate that has passed is not checked again for this long. */
    private static final Duration OPEN_FOR = Duration.ofSeconds(60);

    private static final String STALE_INSIGHTS = "insights-not-refreshed";

    private final Run run;
    private final LiveView live;
    private final EventRecorder recorder;
    private final Gates gates;
    private final Map<StepId, Gate> byStep = new HashMap<>();
    private final Set<StepId> passed = new HashSet<>();
    private final Set<String> warnedOf = new HashSet<>();

    private final class Gate {
        private final Duration timeout = run.settings().timeout(Timeout.GATE);
        private final WaitTimer timer = new WaitTimer(run.ports().clock(), timeout);
        private final InsightsRefresher insights =
                new InsightsRefresher(run.ports().eks(), run.ports().clock(), timeout);
        private Instant openUntil = Instant.MIN;
    }

    StepGate(Run run, LiveView live, EventRecorder recorder) {
        this.run = run;
        this.live = live;
        this.recorder = recorder;
        gates = new Gates(run.plan());
        run.plan().findings().forEach(finding -> warnedOf.add(finding.fingerprint()));
    }

    /**
     * Returns false while the step has to wait for a blocker that may clear by itself.
     *
     * @param othersRun other steps may be the cause, so the time that they run does not count
     * @throws UpshiftException if the plan is stale, or a blocker does not clear
     */
    boolean letsPass(Step step, boolean othersRun) {
        Gate gate = byStep.computeIfAbsent(step.id(), unused -> new Gate());
        if (run.ports().clock().now().isBefore(gate.openUntil)) {
            return true;
        }
        if (step.gate() == Precautions.Gate.CONTROL_PLANE
                && !gate.insights.isOver(why -> warn(step, List.of(notRefreshed(why))))) {
            recorder.ofStep(Event.Type.WAITING, step, "EKS is refreshing its insights.");
            return false;
        }
        List<Finding> findings = new ArrayList<>();
        if (Gates.guards(step)) {
            findings.addAll(run.settings()
                    .applyIgnores(gates.before(step, live.evidence(Gates.inventoryFor(step))), run.today()));
            findings.addAll(strayInstances(step));
        }
        StalePlanCheck.requireNone(run.plan(), live);
        requireAddonsInOrder(step);
        List<Finding> blockers = findings.stream().filter(Finding::blocks).toList();
        if (othersRun || blockers.isEmpty()) {
            gate.timer.reset();
        }
        if (!blockers.isEmpty()) {
            waitOrStop(step, blockers, gate.timer);
            return false;
        }
        warn(step, findings);
        passed.add(step.id());
        gate.openUntil = Gates.guardsOncePerRun(step)
                ? Instant.MAX
                : run.ports().clock().now().plus(OPEN_FOR);
        return true;
    }

    /**
     * As {@link #letsPass}, for a step that reports Due. A temporary change that an earlier run only began has its gate
     * again, once. Whatever undoes a change has none, except the release that lets Karpenter replace nodes.
     */
    boolean letsResume(Step step, boolean othersRun) {
        boolean disrupts = run.plan().openedBy(step).isPresent() || step.gate() == Precautions.Gate.DRIFT;
        return !disrupts || !Gates.guards(step) || passed.contains(step.id()) || letsPass(step, othersRun);
    }

    /**
     * If the control plane was upgraded ahead of its step, the node updates that the plan has before that step would come
     * before the add-on updates that the new version needs.
     */
    private void requireAddonsInOrder(Step step) {
        Plan plan = run.plan();
        if (plan.goesOffline() || !(step.action().aim().orElse(null) instanceof Goal.KubeletsAt)) {
            return;
        }
        Snapshot.Eks now = live.eks();
        KubeVersion version = now.cluster().version();
        boolean isAhead = plan.steps().stream()
                .dropWhile(other -> !other.id().equals(step.id()))
                .anyMatch(later -> later.action() instanceof Action.UpgradeControlPlane upgrade
                        && upgrade.to().equals(version));
        List<String> unfit = plan.origin().builds().stream()
                .filter(build -> isAhead && !build.fits(version))
                .filter(build -> now.addon(build.addon())
                        .filter(addon -> addon.version().equals(build.version()))
                        .isPresent())
                .map(build ->
                        "The control plane reached %s earlier than planned, and add-on %s %s does not support that version."
                                .formatted(version, build.addon(), build.version()))
                .toList();
        if (!unfit.isEmpty()) {
            throw StalePlan.because(unfit);
        }
    }

    /** These findings cannot be ignored, because the other steps of an offline plan are safe only with no nodes. */
    private List<Finding> strayInstances(Step step) {
        if (!run.plan().goesOffline() || step.action().aim().isEmpty()) {
            return List.of();
        }
        Stream<String> instances = run.plan().origin().nodegroups().stream()
                .flatMap(group -> live.instancesOf(group.name()).stream())
                .map(ScalingGroup.Member::id);
        Stream<String> otherNodes = live.evidence().snapshot().kubernetes().nodes().stream()
                .filter(node -> node.compute() != Compute.MANAGED)
                .map(Node::name);
        List<String> running = Stream.concat(instances, otherNodes).toList();
        return running.isEmpty()
                ? List.of()
                : List.of(Finding.blocker("instances-running")
                        .mayPass()
                        .saying(
                                "The cluster should be offline, but has " + Words.some(running) + ".",
                                "Find out what started these instances, and terminate them. Or apply the "
                                        + "plan with --abandon."));
    }

    private void waitOrStop(Step step, List<Finding> blockers, WaitTimer timer) {
        boolean mayPass = blockers.stream().allMatch(Finding::mayPass);
        if (!mayPass || timer.hasRunOut()) {
            throw new UpshiftException(new Problem(
                    Reason.BLOCKED,
                    "It is not safe to start step " + step.id() + (mayPass ? ", even after waiting " + timer : "")
                            + ".",
                    "Fix these, then apply the plan again.",
                    blockers));
        }
        recorder.ofStep(
                Event.Type.WAITING, step, Words.first(blockers), new EventRecorder.Details(null, null, blockers));
    }

    /** Warns about each finding once, and not about those that the plan already lists. */
    private void warn(Step step, List<Finding> findings) {
        recorder.warn(
                step,
                findings.stream()
                        .filter(finding -> warnedOf.add(finding.fingerprint()))
                        .toList());
    }

    private static Finding notRefreshed(String why) {
        return Finding.warning(STALE_INSIGHTS)
                .saying(
                        "The EKS cluster insights could not be refreshed, so Upshift used results that "
                                + "may be a day old. " + why,
                        "Check that the identity may call eks:StartInsightsRefresh and eks:DescribeInsightsRefresh.");
    }
}
