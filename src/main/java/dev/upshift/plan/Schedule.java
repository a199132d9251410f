package dev.upshift.plan;

import dev.upshift.model.settings.Limit;
import dev.upshift.model.settings.RunSettings;
import java.time.Duration;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.stream.Stream;

/** Estimates the total duration of a list of steps. Plans, runbooks and rehearsals all use this estimate. */
public final class Schedule {
    private Schedule() {}

    /** Starts each step as soon as its dependencies and the concurrency limit for its kind allow. */
    public static Duration time(List<Step> steps, RunSettings settings) {
        Map<StepId, Duration> ends = new HashMap<>();
        Map<Limit, PriorityQueue<Duration>> running = new EnumMap<>(Limit.class);
        for (Step step : steps) {
            Duration start = latest(step.needs().stream().map(need -> ends.getOrDefault(need, Duration.ZERO)));
            Optional<Limit> limit = step.limit();
            if (limit.isPresent()) {
                PriorityQueue<Duration> others = running.computeIfAbsent(limit.get(), unused -> new PriorityQueue<>());
                if (others.size() >= settings.limit(limit.get())) {
                    start = latest(Stream.of(start, others.remove()));
                }
                others.add(start.plus(step.estimate()));
            }
            ends.put(step.id(), start.plus(step.estimate()));
        }
        return latest(ends.values().stream());
    }

    private static Duration latest(Stream<Duration> times) {
        return times.max(Comparator.naturalOrder()).orElse(Duration.ZERO);
    }
}
