package dev.upshift.model.settings;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.upshift.model.Finding;
import java.time.Duration;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The settings that govern {@code apply} and {@code verify}. A plan carries them, so it needs no other file. */
public record RunSettings(
        Map<Limit, @Key.Range(min = 1, max = 100) Integer> limits,
        Map<Timeout, Duration> timeouts,
        List<HealthUrl> healthUrls,
        List<Hook> hooks,
        List<Ignore> ignores,
        @Nullable TerraformSettings terraform,
        @Nullable HealthSettings health,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<NotificationChannel> notifications,
        @Nullable MaintenanceSettings maintenance) {
    public static final RunSettings DEFAULTS = new RunSettings(Map.of(), Map.of(), List.of(), List.of(), List.of());

    public RunSettings(
            Map<Limit, Integer> limits,
            Map<Timeout, Duration> timeouts,
            List<HealthUrl> healthUrls,
            List<Hook> hooks,
            List<Ignore> ignores) {
        this(limits, timeouts, healthUrls, hooks, ignores, null, null, List.of(), null);
    }

    public HealthSettings healthOrDefaults() {
        return health == null ? HealthSettings.DEFAULTS : health;
    }

    public MaintenanceSettings maintenanceOrNone() {
        return maintenance == null ? MaintenanceSettings.NONE : maintenance;
    }

    public int limit(Limit limit) {
        return limits.getOrDefault(limit, 1);
    }

    public Duration timeout(Timeout timeout) {
        return timeouts.getOrDefault(timeout, timeout.byDefault());
    }

    public List<Hook> hooksAt(Hook.Moment moment) {
        return hooks.stream().filter(hook -> hook.when() == moment).toList();
    }

    /** Marks each finding that an ignore covers. */
    public List<Finding> applyIgnores(List<Finding> findings, LocalDate today) {
        return findings.stream()
                .map(finding -> ignores.stream()
                        .filter(ignore -> ignore.covers(finding, today))
                        .findFirst()
                        .map(ignore -> finding.ignoredBecause(new Finding.Ignored(ignore.reason(), ignore.expires())))
                        .orElse(finding))
                .toList();
    }

    /** Later limits, timeouts and hooks of the same name replace these; health URLs and ignores add to them. */
    public RunSettings overlaidWith(RunSettings later) {
        return new RunSettings(
                merged(limits, later.limits),
                merged(timeouts, later.timeouts),
                union(healthUrls, later.healthUrls),
                lastOfEach(union(hooks, later.hooks), Hook::name),
                union(ignores, later.ignores),
                later.terraform == null ? terraform : later.terraform,
                later.health == null ? health : healthOrDefaults().overlaidWith(later.health),
                NotificationChannel.merged(union(notifications, later.notifications)),
                later.maintenance == null ? maintenance : maintenanceOrNone().overlaidWith(later.maintenance));
    }

    private static <K, V> Map<K, V> merged(Map<K, V> earlier, Map<K, V> later) {
        Map<K, V> merged = new HashMap<>(earlier);
        merged.putAll(later);
        return Map.copyOf(merged);
    }

    private static <T> List<T> union(List<T> earlier, List<T> later) {
        return Stream.concat(earlier.stream(), later.stream()).distinct().toList();
    }

    /** Of the items that share a key, the last one, in the place of the first. */
    static <T> List<T> lastOfEach(List<T> items, Function<T, String> key) {
        Map<String, T> byKey = new LinkedHashMap<>();
        items.forEach(item -> byKey.put(key.apply(item), item));
        return List.copyOf(byKey.values());
    }
}
