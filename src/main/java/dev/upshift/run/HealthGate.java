package dev.upshift.run;

import dev.upshift.check.rules.Rules;
import dev.upshift.model.Durations;
import dev.upshift.model.Finding;
import dev.upshift.model.Words;
import dev.upshift.model.settings.Timeout;
import dev.upshift.plan.Action;
import dev.upshift.plan.Leaving;
import dev.upshift.plan.Plan;
import dev.upshift.plan.StageId;
import dev.upshift.plan.Step;
import dev.upshift.plan.StepId;
import dev.upshift.plan.trial.NodeTrial;
import dev.upshift.port.Clock;
import dev.upshift.run.health.CanaryWatch;
import dev.upshift.run.health.Degradation;
import dev.upshift.run.health.RunPaused;
import dev.upshift.run.health.UnhealthyException;
import dev.upshift.run.health.UserChecks;
import dev.upshift.run.health.WorkloadWatch;
import dev.upshift.run.journal.EventRecorder;
import dev.upshift.run.journal.RunEvent;
import dev.upshift.run.lock.LeaseNote;
import dev.upshift.run.step.api.HookEnvironment;
import dev.upshift.run.step.api.WaitTimer;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Keeps a run from doing further harm: no disruptive step starts while a workload that was serving is not, or while one of the
 * user's health checks is not good. Rollbacks, outages that have begun, and steps that repair the damage are never held back.
 */
final class HealthGate {
    private static final int POLLS_BETWEEN_HOOK_RUNS = 6;

    private final Session session;
    private final Plan plan;
    private final Clock clock;
    private final Duration poll;
    private final Duration timeout;
    private final UserChecks checks;
    private final WorkloadWatch workloads;
    private final CanaryWatch canary;
    private final StageBaseline baseline;
    private final HealthExemptions exemptions;
    private final Map<StepId, Wait> waits = new HashMap<>();
    private final Set<StepId> seenRunning = new HashSet<>();
    private final Set<StepId> repairing = new HashSet<>();
    private final Set<String> reported = new HashSet<>();
    private final WaitTimer whileUnknown;

    /**
     * What holds a step back.
     *
     * @param awaitsHook a hook has not ended yet
     * @param overdue one of the blockers has lasted for the gate's whole timeout
     */
    record Verdict(List<Finding> blockers, boolean awaitsHook, boolean overdue) {
        static final Verdict CLEAR = new Verdict(List.of(), false, false);
    }

    /** Each blocker has its own timer, so that the unrelated changes of a busy cluster do not add up to a timeout. */
    private record Wait(Instant since, Map<String, WaitTimer> timers) {}

    HealthGate(Session session) {
        this.session = session;
        Run run = session.run();
        plan = run.plan();
        clock = run.ports().clock();
        poll = session.options().pollInterval();
        timeout = run.settings().timeout(Timeout.GATE);
        whileUnknown = new WaitTimer(clock, timeout);
        checks = session.checks();
        workloads = new WorkloadWatch(
                session.live(),
                run.catalog().operators(),
                poll,
                run.settings().healthOrDefaults().quietPeriod(poll));
        canary = new CanaryWatch(session.live(), run.catalog().operators(), poll);
        baseline = new StageBaseline(session);
        exemptions = new HealthExemptions(session);
    }

    void beginStage(StageId stage) {
        checks.forgetFailures();
        if (!exemptions.restoresService()) {
            baseline.take(stage);
        }
    }

    /** A step is asked only until it runs, because afterwards the gate would find the pods that the step itself moves. */
    boolean guards(Step step) {
        boolean isFirstChange = baseline.isUnsaved() && !(step.action() instanceof Action.Verify);
        return (isFirstChange || step.gate().exists()) && !seenRunning.contains(step.id());
    }

    /**
     * @param othersRun other steps may be the cause, so the time that they run does not count
     * @throws RunPaused if nothing is known to be wrong, but a health check has been unknown for too long
     */
    Verdict before(Step step, boolean othersRun) {
        if (exemptions.covers(step)) {
            return Verdict.CLEAR;
        }
        Instant now = clock.now();
        workloads.inspectAllPods(now);
        Instant recently = now.minus(poll.multipliedBy(POLLS_BETWEEN_HOOK_RUNS));
        List<Degradation> serious = workloads.degradations().stream()
                .filter(seen -> seen.down() || seen.isDamage() || seen.since().isBefore(recently))
                .toList();
        if (exemptions.repairs(step, serious)) {
            repairing.add(step.id());
            checks.forgetFailures();
            return Verdict.CLEAR;
        }
        Wait wait = waits.computeIfAbsent(step.id(), unused -> new Wait(now, new HashMap<>()));
        checks.sample();
        boolean hooksEnded = checks.runHooks(wait.since().minus(poll), hookEnvironment(step));
        report(step);
        // A workload that loses some of its pods while the gate waits is given time, or a busy cluster would never
        // pass.
        List<Finding> ofWorkloads =
                blockersOf(seen -> serious.contains(seen) || !seen.since().isAfter(wait.since()));
        List<Finding> blockers = Rules.distinct(Stream.of(ofWorkloads, checks.failed(), checks.findings())
                .flatMap(List::stream)
                .filter(Finding::blocks));
        Set<String> present = blockers.stream().map(Finding::fingerprint).collect(Collectors.toSet());
        wait.timers().keySet().retainAll(othersRun ? Set.of() : present);
        List<Finding> overdue = blockers.stream()
                .filter(blocker -> wait.timers()
                        .computeIfAbsent(blocker.fingerprint(), unused -> new WaitTimer(clock, timeout))
                        .hasRunOut())
                .toList();
        if (!overdue.isEmpty() && checks.unknown().containsAll(blockers)) {
            throw RunPaused.becauseOf(blockers, timeout);
        }
        if (blockers.isEmpty() && hooksEnded) {
            waits.remove(step.id());
        }
        return new Verdict(blockers, !hooksEnded, !checks.unknown().containsAll(overdue));
    }

    /** The step has passed its gate, and is about to make a change. */
    void admit(Step step) {
        if (!(step.action() instanceof Action.Verify)) {
            baseline.save();
        }
    }

    /** Samples the applications while steps run, and reports damage at once. */
    void watch(List<Step> running) {
        running.forEach(step -> seenRunning.add(step.id()));
        if (running.stream().noneMatch(this::watches) || checks.unknown().isEmpty()) {
            whileUnknown.reset();
        }
        running.stream().filter(this::watches).findFirst().ifPresent(step -> {
            checks.sample();
            checks.runHooks(clock.now().minus(poll.multipliedBy(POLLS_BETWEEN_HOOK_RUNS)), hookEnvironment(step));
            if (running.stream().anyMatch(other -> repairing.contains(other.id()))) {
                checks.forgetFailures();
            }
            workloads.poll(clock.now());
            report(step);
        });
    }

    /** A canary is undone as soon as it fails, without the wait that a gate gives the applications. */
    void stopIfCanaryFails(NodeTrial trial) {
        List<Finding> failures = blockersAmong(canary.failures(trial::tests, damage(), clock.now()));
        if (!failures.isEmpty()) {
            throw stop("The applications have failed on the new nodes.", Rules.distinct(failures.stream()));
        }
    }

    /** What is unhealthy at this moment, whatever was seen before. Empty while a hook is still running. */
    Optional<List<Finding>> currentBlockers(Step step, Instant since) {
        Instant now = clock.now();
        checks.forgetFailures();
        checks.sample();
        workloads.inspectAllPods(now);
        return checks.runHooks(since, hookEnvironment(step))
                ? Optional.of(Stream.concat(
                                blockersOf(seen -> !seen.lastSeen().isBefore(now)).stream(),
                                checks.findings().stream().filter(Finding::blocks))
                        .toList())
                : Optional.empty();
    }

    /** Verification takes its own samples. */
    boolean watches(Step step) {
        return !exemptions.covers(step) && !(step.action() instanceof Action.Verify);
    }

    /** Whether there is damage, or a health check whose last sample is not good. */
    boolean hasDoubts() {
        return !damage().isEmpty() || checks.findings().stream().anyMatch(Finding::blocks);
    }

    /** Whether a health check has been unknown for the gate's timeout, while steps ran. Ask in every poll. */
    boolean staysUnknown() {
        return !checks.unknown().isEmpty() && whileUnknown.hasRunOut();
    }

    RunPaused pause() {
        return RunPaused.becauseOf(checks.unknown(), timeout);
    }

    /** The evidence that the applications are damaged, as opposed to pods that are only moving. */
    List<Finding> damage() {
        return Stream.concat(blockersOf(Degradation::isDamage).stream(), checks.failed().stream())
                .toList();
    }

    /** Ends the run if a health check has failed or damage has lasted, but not while a change has to be seen to its end. */
    void stopIfUnhealthy(List<Step> ready, List<Step> running) {
        Step current = ready.get(0);
        if (exemptions.covers(current)
                || ready.stream().anyMatch(exemptions::undoesChange)
                || !running.stream().allMatch(HealthGate::canBeLeft)) {
            return;
        }
        boolean isWatched = running.stream().anyMatch(step -> !(step.action() instanceof Action.Verify));
        boolean hasLasted = isWatched
                && !blockersOf(seen -> seen.isDamageOlderThan(timeout, clock.now()))
                        .isEmpty();
        if (hasLasted || !checks.failed().isEmpty()) {
            int samples = session.run().settings().healthOrDefaults().badSamplesToFail();
            String cause = hasLasted
                    ? "The applications have not recovered after " + Durations.format(timeout)
                    : "A health check has failed, with " + Words.count(samples, "bad sample") + " in a row";
            report(current);
            throw stop(cause + ", so the run stopped at step " + current.id() + ".", damage());
        }
    }

    UnhealthyException stop(String message, List<Finding> blockers) {
        boolean isUpgraded = plan.operation() == Plan.Operation.UPGRADE
                && session.live()
                        .eks()
                        .cluster()
                        .version()
                        .isAfter(plan.origin().version());
        return new UnhealthyException(message, blockers, isUpgraded);
    }

    /** Nothing changes by itself while one of these runs, so the run can end. */
    private static boolean canBeLeft(Step step) {
        return step.leaving() != Leaving.NOT_BEFORE_ITS_END;
    }

    private List<Finding> blockersOf(Predicate<Degradation> which) {
        return blockersAmong(workloads.degradations().stream()
                .filter(which)
                .map(Degradation::finding)
                .toList());
    }

    private List<Finding> blockersAmong(List<Finding> findings) {
        return session.run().settings().applyIgnores(findings, session.run().today()).stream()
                .filter(Finding::blocks)
                .toList();
    }

    private void report(Step step) {
        List<Finding> damage = damage();
        if (!damage.isEmpty() && session.note().soak().isPresent()) {
            // On the Lease, so that the soak starts again even if this run ends first.
            session.amend(LeaseNote::withoutSoak);
        }
        if (reported.addAll(damage.stream().map(Finding::fingerprint).toList())) {
            String message =
                    "The applications are unhealthy, so no further disruptive step starts. " + Words.first(damage);
            session.recorder().ofStep(RunEvent.Type.UNHEALTHY, step, message, EventRecorder.Details.of(damage));
        } else if (damage.isEmpty() && !reported.isEmpty()) {
            reported.clear();
            session.recorder().ofStep(RunEvent.Type.RECOVERED, step, "The applications are healthy again.");
        }
    }

    private Map<String, String> hookEnvironment(Step step) {
        return HookEnvironment.of(session.run().saved(), step.stage());
    }
}
