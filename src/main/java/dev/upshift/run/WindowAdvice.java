package dev.upshift.run;

import dev.upshift.model.Durations;
import dev.upshift.model.Finding;
import dev.upshift.model.RuleId;
import dev.upshift.model.Severity;
import dev.upshift.model.Words;
import dev.upshift.model.settings.MaintenanceSettings.Freeze;
import dev.upshift.model.settings.RunSettings;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Schedule;
import dev.upshift.plan.Step;
import dev.upshift.policy.MaintenanceCalendar;
import dev.upshift.policy.MaintenanceCalendar.Span;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Tells the user what the maintenance windows and freezes mean for a plan or a run. */
public record WindowAdvice(MaintenanceCalendar calendar) {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("EEE uuuu-MM-dd HH:mm", Locale.ENGLISH);

    /** A step, and the time that it needs inside a window. */
    record Need(Step step, Duration time) {}

    /** Going back is a repair, so no window or freeze holds it up. */
    static MaintenanceCalendar calendarOf(Plan plan, RunSettings settings) {
        return plan.restoresEarlierState()
                ? MaintenanceCalendar.ALWAYS_OPEN
                : new MaintenanceCalendar(settings.maintenanceOrNone());
    }

    /** These are only warnings, because {@code apply} can be given other windows. */
    public static List<Finding> atPlanning(Plan plan) {
        WindowAdvice advice = new WindowAdvice(calendarOf(plan, plan.settings()));
        return advice.tooLong(
                advice.needsOf(plan.steps(), StepDurations.asPlanned(plan, plan.settings())), Severity.WARNING);
    }

    static Finding overridden() {
        return Finding.warning(RuleId.WINDOWS_IGNORED)
                .saying(
                        "This run ignores the maintenance windows and freezes, because of --ignore-windows.",
                        "Leave out the flag to keep to them.");
    }

    List<Need> needsOf(List<Step> steps, StepDurations durations) {
        return steps.stream()
                .filter(step -> calendar.restricts())
                .flatMap(step -> durations.inWindow(step).map(time -> new Need(step, time)).stream())
                .toList();
    }

    /** A finding for each step that fits no window. */
    List<Finding> tooLong(List<Need> needs, Severity severity) {
        return needs.stream()
                .filter(need -> calendar.hasNoWindowFor(need.time()))
                .map(need -> tooShort(need, severity))
                .toList();
    }

    private Finding tooShort(Need need, Severity severity) {
        String followers = need.time().equals(need.step().estimate()) ? "" : " with the steps that must follow it";
        String longest = Durations.format(calendar.longestWindow().orElseThrow());
        String summary = "Step %s needs about %s%s, but the longest maintenance window lasts %s."
                .formatted(need.step().id(), Durations.format(need.time()), followers, longest);
        return Finding.of(RuleId.WINDOW_TOO_SHORT, severity)
                .keyedBy(need.step().id().text())
                .saying(
                        summary,
                        "Give apply a longer window in the settings, or run it with --ignore-windows at a time that you choose. For a node group, you can also raise its maxUnavailable and plan again.");
    }

    /** The first open time that is long enough for one of the steps. */
    Optional<Span> nextFor(List<Need> needs, Instant now) {
        return calendar.nextFor(now, shortest(needs));
    }

    /** Why these steps cannot start at that time, and when one of them can. */
    String whyNot(List<Need> needs, Instant now) {
        Duration time = shortest(needs);
        Span open = calendar.openFrom(now);
        Optional<Span> next = nextFor(needs, now);
        List<String> sentences = new ArrayList<>();
        if (open.start().equals(now)) {
            sentences.add("The next step needs about %s, and would not end by %s."
                    .formatted(Durations.roughly(time), format(open.end())));
        } else if (calendar.freezesBetween(now, now).isEmpty()) {
            sentences.add("No maintenance window is open.");
        }
        for (Freeze freeze : calendar.freezesBetween(now, next.map(Span::start).orElse(now))) {
            String days = freeze.from().equals(freeze.lastDay())
                    ? "on " + freeze.from()
                    : "from " + freeze.from() + " to " + freeze.lastDay();
            sentences.add("Changes are frozen " + days + ": " + Words.sentence(freeze.reason()));
        }
        next.ifPresent(span -> sentences.add(
                span.isEndless()
                        ? "Changes are allowed again from " + format(span.start()) + "."
                        : "The next window that is long enough opens %s. Start apply before %s."
                                .formatted(
                                        format(span.start()), format(span.end().minus(time)))));
        return String.join(" ", sentences);
    }

    /** Predicts from the estimates where a run that starts now would pause. */
    Preview.Windows forecast(List<Step> steps, List<Need> needs, RunSettings settings, Instant now) {
        for (Need need : needs) {
            Instant start = now.plus(Schedule.time(steps.subList(0, steps.indexOf(need.step()) + 1), settings))
                    .minus(need.step().estimate());
            if (!calendar.allows(start, need.time())) {
                return new Preview.Windows(
                        "This run would pause before step " + need.step().id() + ". " + whyNot(List.of(need), start),
                        need.step().id(),
                        nextFor(List.of(need), start).map(Span::start).orElse(null));
            }
        }
        return Preview.Windows.withoutPause("By the estimates, no maintenance window or freeze would pause this run.");
    }

    private String format(Instant time) {
        return TIME.format(time.atZone(calendar.zone())) + " (" + calendar.zone() + ")";
    }

    private static Duration shortest(List<Need> needs) {
        return needs.stream().map(Need::time).min(Comparator.naturalOrder()).orElseThrow();
    }
}
