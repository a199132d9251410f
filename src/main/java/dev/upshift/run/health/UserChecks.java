package dev.upshift.run.health;

import dev.upshift.model.Finding;
import dev.upshift.model.settings.Hook;
import dev.upshift.model.settings.RunSettings;
import dev.upshift.port.Clock;
import dev.upshift.port.HealthPort;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Samples the health checks of the user's settings. A check is sampled at most once in a poll, however many steps ask. One
 * that has failed stays failed, so that a run does not go on merely because the error rate fell again while it could not stop.
 */
public final class UserChecks {
    private final RunSettings settings;
    private final HealthPort probes;
    private final Clock clock;
    private final Duration poll;
    private final LocalDate today;
    private final Map<CheckHistory, Supplier<HealthPort.Sample>> requests = new LinkedHashMap<>();
    private final Map<CheckHistory, Hook> hooks = new LinkedHashMap<>();
    private final Map<CheckHistory, Finding> failed = new LinkedHashMap<>();
    private @Nullable StartedHook started;

    private record StartedHook(CheckHistory check, HealthPort.RunningHook process) {}

    public UserChecks(RunSettings settings, HealthPort probes, Clock clock, Duration poll, LocalDate today) {
        this.settings = settings;
        this.probes = probes;
        this.clock = clock;
        this.poll = poll;
        this.today = today;
        settings.healthUrls().forEach(url -> requests.put(CheckHistory.of(url), () -> probes.sample(url)));
        settings.healthOrDefaults()
                .checks()
                .forEach(check -> requests.put(CheckHistory.of(check), () -> probes.sample(check)));
        settings.hooksAt(Hook.Moment.VERIFY).forEach(hook -> hooks.put(CheckHistory.of(hook), hook));
    }

    /** Samples every check but the hooks. The requests run side by side, so that their timeouts cannot add up and outlast the lock. */
    public void sample() {
        Instant now = clock.now();
        Map<CheckHistory, CompletableFuture<HealthPort.Sample>> answers = new LinkedHashMap<>();
        requests.forEach((check, request) -> {
            if (check.isOlderThan(poll, now)) {
                answers.put(
                        check,
                        CompletableFuture.supplyAsync(
                                request, work -> new Thread(work, "upshift-health-check").start()));
            }
        });
        answers.forEach((check, answer) -> record(check, answer.join(), now));
    }

    /**
     * Runs the hooks, one at a time and without waiting: those that have not ended since the given time, and those that failed.
     *
     * @return whether every hook has ended since that time
     */
    public boolean runHooks(Instant since, Map<String, String> environment) {
        collectHook();
        hooks.forEach((check, hook) -> {
            boolean isRetry = check.status() != HealthPort.Sample.Status.GOOD && check.isOlderThan(poll, clock.now());
            if (started == null && (isRetry || !check.hasSampleSince(since))) {
                started = new StartedHook(check, probes.start(hook, environment));
                collectHook();
            }
        });
        return hooks.keySet().stream().allMatch(check -> check.hasSampleSince(since));
    }

    /** The checks whose last sample is not good, including those that an ignore covers. */
    public List<Finding> findings() {
        return findingsOf(check -> check.status() != HealthPort.Sample.Status.GOOD);
    }

    /** The blockers of the checks whose last sample is unknown. */
    public List<Finding> unknown() {
        return findingsOf(check -> check.status() == HealthPort.Sample.Status.UNKNOWN).stream()
                .filter(Finding::blocks)
                .toList();
    }

    /** The blockers of the checks that have had too many bad samples in a row. */
    public List<Finding> failed() {
        return List.copyOf(failed.values());
    }

    /** For a failure that was expected, such as in an outage. */
    public void forgetFailures() {
        failed.clear();
    }

    private List<Finding> findingsOf(Predicate<CheckHistory> which) {
        return settings.applyIgnores(
                Stream.concat(requests.keySet().stream(), hooks.keySet().stream())
                        .filter(which)
                        .map(CheckHistory::finding)
                        .toList(),
                today);
    }

    private void collectHook() {
        StartedHook hook = started;
        if (hook != null) {
            hook.process().poll().ifPresent(result -> {
                started = null;
                record(
                        hook.check(),
                        result.passed() ? HealthPort.Sample.GOOD : HealthPort.Sample.bad(result.detail()),
                        clock.now());
            });
        }
    }

    private void record(CheckHistory check, HealthPort.Sample sample, Instant now) {
        check.record(sample, now);
        if (sample.status() == HealthPort.Sample.Status.BAD
                && check.badInARow() >= settings.healthOrDefaults().badSamplesToFail()) {
            findingsOf(check::equals).stream().filter(Finding::blocks).forEach(blocker -> failed.put(check, blocker));
        }
    }
}
