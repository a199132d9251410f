package dev.upshift.app;

import dev.upshift.model.Finding;
import dev.upshift.model.RuleId;
import dev.upshift.model.Words;
import dev.upshift.model.aws.Cluster;
import dev.upshift.model.settings.Hook;
import dev.upshift.model.settings.RunSettings;
import dev.upshift.port.Clock;
import dev.upshift.run.health.UserChecks;
import dev.upshift.run.step.api.HookEnvironment;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Tries each of the user's health checks, health URLs and verification hooks once, so that a mistake shows before a run. */
final class HealthTrial {
    private static final Duration HOOK_POLL = Duration.ofMillis(50);

    /** As a poll interval, this keeps a hook that has failed from being run again. */
    private static final Duration NEVER = Duration.ofDays(365);

    private HealthTrial() {}

    static List<Finding> on(Connection connection, Cluster cluster, RunSettings settings, LocalDate today) {
        Clock clock = new SystemClock();
        Map<String, String> environment = HookEnvironment.of(cluster.name(), cluster.region(), cluster.version());
        try (HealthAdapter probes = new HealthAdapter(connection)) {
            UserChecks checks = new UserChecks(settings, probes, clock, NEVER, today);
            checks.sample();
            while (!checks.runHooks(Instant.EPOCH, environment)) {
                clock.sleep(HOOK_POLL);
            }
            return checks.findings();
        }
    }

    /** Says what a saved snapshot leaves out. */
    static List<Finding> notTried(RunSettings settings) {
        List<String> untried = Stream.of(
                        Map.entry(
                                "health check",
                                settings.healthOrDefaults().checks().size()),
                        Map.entry("health URL", settings.healthUrls().size()),
                        Map.entry(
                                "verification hook",
                                settings.hooksAt(Hook.Moment.VERIFY).size()))
                .filter(kind -> kind.getValue() > 0)
                .map(kind -> Words.count(kind.getValue(), kind.getKey()))
                .toList();
        return untried.isEmpty()
                ? List.of()
                : List.of(Finding.info(RuleId.HEALTH_CHECKS_NOT_TRIED)
                        .saying(
                                "This is a saved snapshot, so Upshift has not tried your " + Words.list(untried) + ".",
                                "Run the same command with --cluster."));
    }
}
