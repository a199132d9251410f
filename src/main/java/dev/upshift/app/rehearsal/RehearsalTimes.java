package dev.upshift.app.rehearsal;

import dev.upshift.plan.Plan;
import dev.upshift.plan.Schedule;
import dev.upshift.plan.StageId;
import dev.upshift.plan.Step;
import dev.upshift.plan.StepId;
import dev.upshift.run.Rehearsal;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Converts a rehearsal's times to the plan's time scale, so that both give one estimate. The sandbox's clock counts
 * only the waits that AWS documents, so it is faster than the published upgrades that the plan's estimates come from.
 * Each stage is therefore stretched to its estimate. A stage that took even longer in the sandbox keeps its time,
 * because the user should know about that.
 */
final class RehearsalTimes {
    /** The spread of published upgrade logs around an estimate, in percent. */
    static final int LEAST_PERCENT = 75;

    static final int MOST_PERCENT = 200;

    private final List<Stretch> stretches = new ArrayList<>();
    private final List<Rehearsal.StageTime> stages = new ArrayList<>();

    /** One stage, from its start on the sandbox's clock. */
    private record Stretch(Duration start, Duration simulated, Duration estimated) {
        Duration addedBy(Duration moment) {
            long elapsed = Math.min(Math.max(0, moment.minus(start).toMillis()), simulated.toMillis());
            return simulated.isZero()
                    ? Duration.ZERO
                    : estimated.minus(simulated).multipliedBy(elapsed).dividedBy(simulated.toMillis());
        }
    }

    RehearsalTimes(Plan plan, StepLog log, Instant end) {
        Set<StepId> ran = log.steps(end).stream().map(Rehearsal.StepTime::step).collect(Collectors.toSet());
        for (StepLog.StageRun stage : log.stages(end)) {
            Duration planned =
                    stage.done() ? Schedule.time(stepsAhead(plan, stage.name(), ran), plan.settings()) : Duration.ZERO;
            Duration time = Collections.max(List.of(planned, stage.took()));
            stretches.add(new Stretch(stage.start(), stage.took(), time));
            stages.add(new Rehearsal.StageTime(
                    stage.name(), stage.done(), percent(time, LEAST_PERCENT), time, percent(time, MOST_PERCENT)));
        }
    }

    List<Rehearsal.StageTime> stages() {
        return stages;
    }

    /** Without the pauses between runs, which the user decides. */
    Duration total() {
        return stages.stream().map(Rehearsal.StageTime::modelled).reduce(Duration.ZERO, Duration::plus);
    }

    List<Rehearsal.StepTime> steps(List<Rehearsal.StepTime> simulated) {
        return simulated.stream()
                .map(step -> new Rehearsal.StepTime(step.step(), at(step.start()), at(step.end()), step.done()))
                .toList();
    }

    List<Rehearsal.Sample> samples(List<Rehearsal.Sample> simulated) {
        return simulated.stream()
                .map(sample -> new Rehearsal.Sample(at(sample.at()), sample.ready()))
                .toList();
    }

    private Duration at(Duration moment) {
        Duration stretched =
                stretches.stream().map(stage -> stage.addedBy(moment)).reduce(moment, Duration::plus);
        return Collections.min(List.of(stretched.truncatedTo(ChronoUnit.SECONDS), total()));
    }

    /** Leaves out what an earlier run of the plan has done. */
    private static List<Step> stepsAhead(Plan plan, StageId stage, Set<StepId> ran) {
        Map<StepId, Step> ahead = new LinkedHashMap<>();
        for (Step step : plan.stepsOf(stage)) {
            if (ran.contains(step.id()) || step.needs().stream().anyMatch(ahead::containsKey)) {
                ahead.put(step.id(), step);
            }
        }
        return List.copyOf(ahead.values());
    }

    private static Duration percent(Duration whole, int percent) {
        return Duration.ofSeconds(whole.toSeconds() * percent / 100);
    }
}
