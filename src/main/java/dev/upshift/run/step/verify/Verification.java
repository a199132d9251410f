package dev.upshift.run.step.verify;

import dev.upshift.check.Evidence;
import dev.upshift.check.health.WorkloadUnhealthy;
import dev.upshift.check.rules.Rules;
import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.kube.Pod;
import dev.upshift.plan.Goal;
import dev.upshift.port.Clock;
import dev.upshift.run.health.NewPods;
import dev.upshift.run.health.RestartCounts;
import dev.upshift.run.health.UserChecks;
import dev.upshift.run.step.api.Inspection;
import dev.upshift.run.step.api.WaitTimer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Verifies a cluster with the rules and the user's health checks. It passes only after a quiet period, in which no sample was bad
 * and no container restarted.
 */
public final class Verification {
    private final Inspection inspection;
    private final List<Goal> goals;
    private final Map<String, String> environment;
    private final Clock clock;
    private final WaitTimer quietPeriod;
    private final RestartCounts restarts = new RestartCounts();
    private final NewPods newPods;
    private boolean hasCountedRestarts;
    private @Nullable Instant settledSince;

    public sealed interface Result {}

    /** @param findings the warnings */
    public record Passed(List<Finding> findings) implements Result {}

    /** Nothing is wrong so far. */
    public record Pending(String why) implements Result {}

    /** @param findings the blockers and the warnings */
    public record Blocked(List<Finding> findings) implements Result {
        public List<Finding> blockers() {
            return findings.stream().filter(Finding::blocks).toList();
        }

        public boolean mayPass() {
            return blockers().stream().allMatch(Finding::mayPass);
        }
    }

    public Verification(
            Inspection inspection, List<Goal> goals, Map<String, String> environment, Clock clock, Duration poll) {
        this.inspection = inspection;
        this.goals = goals;
        this.environment = environment;
        this.clock = clock;
        newPods = new NewPods(poll);
        quietPeriod =
                new WaitTimer(clock, inspection.settings().healthOrDefaults().quietPeriod(poll));
    }

    public Result poll(Evidence evidence) {
        UserChecks checks = inspection.checks();
        List<Finding> ofCluster = inspection.withIgnores(
                Stream.concat(findingsOfRules(evidence), newRestarts(evidence)).toList());
        checks.sample();
        boolean hooksEnded = false;
        if (ofCluster.stream().anyMatch(Finding::blocks)) {
            settledSince = null;
        } else {
            // Hooks can be slow, and say little about a cluster that has not settled.
            settledSince = Objects.requireNonNullElse(settledSince, clock.now());
            hooksEnded = checks.runHooks(settledSince, environment);
        }
        List<Finding> findings = Rules.distinct(Stream.concat(ofCluster.stream(), checks.findings().stream()));
        if (findings.stream().anyMatch(Finding::blocks)) {
            quietPeriod.reset();
            return new Blocked(findings);
        }
        if (!quietPeriod.hasRunOut()) {
            return new Pending("Everything is healthy. Checking that it stays so for " + quietPeriod + ".");
        }
        return hooksEnded ? new Passed(findings) : new Pending("A verification hook is running.");
    }

    private Stream<Finding> findingsOfRules(Evidence evidence) {
        Instant now = clock.now();
        newPods.update(evidence.snapshot().kubernetes().pods(), now);
        return Rules.afterwards(goals, evidence).stream().filter(finding -> {
            ObjectRef workload = finding.object();
            return workload == null
                    || !WorkloadUnhealthy.RULES.contains(finding.rule())
                    || !newPods.explain(evidence.podsOf(workload), now);
        });
    }

    private Stream<Finding> newRestarts(Evidence evidence) {
        List<Pod> restarted = restarts.update(evidence.snapshot().kubernetes().pods());
        List<Pod> news = hasCountedRestarts ? restarted : List.of();
        hasCountedRestarts = true;
        return news.stream()
                .filter(pod -> !evidence.operated().runsToCompletion(pod))
                .filter(pod -> evidence.baseline()
                        .map(before -> before.wasStable(pod.workload()))
                        .orElse(true))
                .map(WorkloadUnhealthy::restarted);
    }
}
