package dev.upshift.run;

import dev.upshift.check.health.WorkloadUnhealthy;
import dev.upshift.check.rules.Gates;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Problem;
import dev.upshift.model.Reason;
import dev.upshift.model.RuleId;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.Words;
import dev.upshift.model.aws.ec2.ScalingGroup;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.Node;
import dev.upshift.model.settings.Timeout;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.plan.Action;
import dev.upshift.plan.Gate;
import dev.upshift.plan.Goal;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;
import dev.upshift.plan.StepId;
import dev.upshift.run.journal.EventRecorder;
import dev.upshift.run.journal.RunEvent;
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

    private final Run run;
    private final LiveView live;
    private final EventRecorder recorder;
    private final Gates gates;
    private final HealthGate health;
    private final Map<StepId, GateState> byStep = new HashMap<>();
    private final Set<StepId> passed = new HashSet<>();
    private final Set<String> warnedOf = new HashSet<>();

    private final class GateState {
        private final Duration timeout = run.settings().timeout(Timeout.GATE);
        private final WaitTimer timer = new WaitTimer(run.ports().clock(), timeout);
        private final InsightsRefresher insights =
                new InsightsRefresher(run.ports().eks(), run.ports().clock(), timeout);
        private Instant openUntil = Instant.MIN;
    }

    StepGate(Session session) {
        run = session.run();
        live = session.live();
        recorder = session.recorder();
        health = new HealthGate(session);
        gates = new Gates(run.plan());
        run.plan().findings().forEach(finding -> warnedOf.add(finding.fingerprint()));
    }

    HealthGate health() {
        return health;
    }

    /** The step has to pass its gate again. */
    void shut(Step step) {
        byStep.remove(step.id());
        passed.remove(step.id());
    }

    /**
     * Returns false while the step has to wait for a blocker that may clear by itself.
     *
     * @param othersRun other steps may be the cause, so the time that they run does not count
     * @throws UpshiftException if the plan is stale, or a blocker does not clear
     */
    boolean letsPass(Step step, boolean othersRun) {
        GateState gate = byStep.computeIfAbsent(step.id(), unused -> new GateState());
        if (run.ports().clock().now().isBefore(gate.openUntil)) {
            return true;
        }
        if (step.gate() instanceof Gate.ControlPlane
                && !gate.insights.isOver(why -> warn(step, List.of(notRefreshed(why))))) {
            recorder.ofStep(RunEvent.Type.WAITING, step, "EKS is refreshing its insights.");
            return false;
        }
        List<Finding> findings = new ArrayList<>();
        if (step.gate().hasRules()) {
            findings.addAll(run.settings()
                    .applyIgnores(gates.before(step, live.evidence(Gates.inventoryFor(step))), run.today()));
            findings.addAll(strayInstances(step));
        }
        StalePlanCheck.requireNone(run.plan(), live);
        requireAddonsInOrder(step);
        HealthGate.Verdict verdict = HealthGate.Verdict.CLEAR;
        if (health.guards(step)) {
            // The rules see one moment, whereas the health gate can tell damage from a pod that is only moving.
            findings.removeIf(finding -> finding.blocks() && WorkloadUnhealthy.RULES.contains(finding.rule()));
            verdict = health.before(step, othersRun);
        }
        List<Finding> blockers = findings.stream().filter(Finding::blocks).toList();
        if (othersRun || blockers.isEmpty()) {
            gate.timer.reset();
        }
        if (holds(step, blockers, verdict, gate.timer)) {
            return false;
        }
        health.admit(step);
        warn(step, findings);
        passed.add(step.id());
        gate.openUntil = step.isGatedOncePerRun()
                ? Instant.MAX
                : run.ports().clock().now().plus(OPEN_FOR);
        return true;
    }

    /** As {@link #letsPass}, but only for the applications' health, between the parts of a step that has passed its gate. */
    boolean letsContinue(Step step, boolean othersRun) {
        GateState gate = byStep.computeIfAbsent(step.id(), unused -> new GateState());
        if (holds(step, List.of(), health.before(step, othersRun), gate.timer)) {
            return false;
        }
        health.admit(step);
        return true;
    }

    /**
     * As {@link #letsPass}, for a step that reports Due. A temporary change that an earlier run only began has its gate
     * again, once. Whatever undoes a change has none, except the release that lets Karpenter replace nodes.
     */
    boolean letsResume(Step step, boolean othersRun) {
        boolean disrupts = run.plan().openedBy(step).isPresent() || step.gate() instanceof Gate.Drift;
        return !disrupts || !step.gate().hasRules() || passed.contains(step.id()) || letsPass(step, othersRun);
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
                : List.of(Finding.blocker(RuleId.INSTANCES_RUNNING)
                        .mayPass()
                        .saying(
                                "The cluster should be offline, but has " + Words.some(running) + ".",
                                "Find out what started these instances, and terminate them. Or apply the "
                                        + "plan with --abandon."));
    }

    private boolean holds(Step step, List<Finding> ofRules, HealthGate.Verdict verdict, WaitTimer timer) {
        List<Finding> blockers =
                Stream.concat(ofRules.stream(), verdict.blockers().stream()).toList();
        boolean mayPass = ofRules.stream().allMatch(Finding::mayPass);
        if (!mayPass || verdict.overdue() || (!ofRules.isEmpty() && timer.hasRunOut())) {
            String message = "It is not safe to " + (passed.contains(step.id()) ? "continue" : "start") + " step "
                    + step.id() + (mayPass ? ", even after waiting " + timer : "") + ".";
            throw verdict.blockers().isEmpty()
                    ? new UpshiftException(
                            new Problem(Reason.BLOCKED, message, "Fix these, then apply the plan again.", blockers))
                    : health.stop(message, blockers);
        }
        if (!blockers.isEmpty()) {
            recorder.ofStep(RunEvent.Type.WAITING, step, Words.first(blockers), EventRecorder.Details.of(blockers));
        } else if (verdict.awaitsHook()) {
            recorder.ofStep(RunEvent.Type.WAITING, step, "A verification hook is running.");
        }
        return !blockers.isEmpty() || verdict.awaitsHook();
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
        return Finding.warning(RuleId.INSIGHTS_NOT_REFRESHED)
                .saying(
                        "The EKS cluster insights could not be refreshed, so Upshift used results that "
                                + "may be a day old. " + why,
                        "Check that the identity may call eks:StartInsightsRefresh and eks:DescribeInsightsRefresh.");
    }
}
