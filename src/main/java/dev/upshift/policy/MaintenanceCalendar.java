package dev.upshift.policy;

import dev.upshift.model.settings.MaintenanceSettings;
import dev.upshift.model.settings.MaintenanceSettings.Freeze;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Turns maintenance windows and freezes into instants. A local time means the first moment at which the clock shows that
 * time or a later one. So a time that summer time skips is the moment of the change, a repeated time is its first
 * occurrence, and windows that touch on the clock also touch on those nights.
 */
public final class MaintenanceCalendar {
    public static final MaintenanceCalendar ALWAYS_OPEN = new MaintenanceCalendar(MaintenanceSettings.NONE);

    private static final Duration WEEK = Duration.ofDays(7);

    /** Enough for the next window, even if summer time skips it once, and for all that join it. */
    private static final int DAYS_AHEAD = 22;

    private final MaintenanceSettings settings;
    private final ZoneId zone;
    private final Optional<Duration> longestWindow;

    /** @param end {@link Instant#MAX} if nothing ends it */
    public record Span(Instant start, Instant end) {
        public Duration length() {
            return Duration.between(start, end);
        }

        public boolean isEndless() {
            return end.equals(Instant.MAX);
        }
    }

    public MaintenanceCalendar(MaintenanceSettings settings) {
        this.settings = settings;
        zone = settings.zone();
        longestWindow = windowsAround(LocalDate.EPOCH, ZoneOffset.UTC).stream()
                .map(Span::length)
                .max(Comparator.naturalOrder())
                .filter(length -> length.compareTo(WEEK) < 0);
    }

    public ZoneId zone() {
        return zone;
    }

    /** Whether there is any time at which it is closed. */
    public boolean restricts() {
        return longestWindow.isPresent() || !settings.freezes().isEmpty();
    }

    /** In a week with no change of summer time. Empty if there are no windows, or if they cover the whole week. */
    public Optional<Duration> longestWindow() {
        return longestWindow;
    }

    /** Work that takes exactly as long as a window does not fit, because no run starts at the instant that it opens. */
    public boolean hasNoWindowFor(Duration work) {
        return longestWindow.filter(longest -> work.compareTo(longest) >= 0).isPresent();
    }

    /** Whether work that starts now would end inside a window, and stay outside every freeze. */
    public boolean allows(Instant now, Duration work) {
        Span open = openFrom(now);
        return open.start().equals(now) && !now.plus(work).isAfter(open.end());
    }

    /** The first open time, from now on, that is long enough for the work. */
    public Optional<Span> nextFor(Instant now, Duration work) {
        if (hasNoWindowFor(work)) {
            return Optional.empty();
        }
        Span open = openFrom(now);
        while (open.start().plus(work).isAfter(open.end())) {
            open = openFrom(open.end());
        }
        return Optional.of(open);
    }

    /** What is left of the present open time, or else the next one. */
    public Span openFrom(Instant now) {
        Span open = windowFrom(now);
        for (Freeze freeze : freezesBetween(now, Instant.MAX)) {
            Span frozen = spanOf(freeze);
            if (frozen.start().isAfter(open.start())) {
                return new Span(open.start(), Collections.min(List.of(open.end(), frozen.start())));
            }
            if (frozen.end().isAfter(open.start())) {
                open = windowFrom(frozen.end());
            }
        }
        return open;
    }

    /** The freezes that hold at some time from the first instant to the second, the earliest first. */
    public List<Freeze> freezesBetween(Instant from, Instant to) {
        return settings.freezes().stream()
                .filter(freeze -> spanOf(freeze).end().isAfter(from)
                        && !spanOf(freeze).start().isAfter(to))
                .sorted(Comparator.comparing(Freeze::from))
                .toList();
    }

    private Span windowFrom(Instant now) {
        if (longestWindow.isEmpty()) {
            return new Span(now, Instant.MAX);
        }
        Span window = windowsAround(LocalDate.ofInstant(now, zone), zone).stream()
                .filter(span -> span.end().isAfter(now))
                .findFirst()
                .orElseThrow();
        return new Span(Collections.max(List.of(now, window.start())), window.end());
    }

    /** In order, with those that touch or overlap joined. A window that starts at 24:00 can last from two days before. */
    private List<Span> windowsAround(LocalDate today, ZoneId in) {
        List<Span> spans = today.minusDays(2)
                .datesUntil(today.plusDays(DAYS_AHEAD))
                .flatMap(day -> settings.windows().stream()
                        .filter(window -> window.opensOn(day.getDayOfWeek()))
                        .map(window -> {
                            LocalDateTime start =
                                    day.atStartOfDay().plus(window.start().sinceMidnight());
                            return new Span(instantOf(start, in), instantOf(start.plus(window.length()), in));
                        }))
                .filter(span -> span.end().isAfter(span.start()))
                .sorted(Comparator.comparing(Span::start))
                .toList();
        List<Span> joined = new ArrayList<>();
        for (Span span : spans) {
            int last = joined.size() - 1;
            if (last < 0 || span.start().isAfter(joined.get(last).end())) {
                joined.add(span);
            } else if (span.end().isAfter(joined.get(last).end())) {
                joined.set(last, new Span(joined.get(last).start(), span.end()));
            }
        }
        return joined;
    }

    private Span spanOf(Freeze freeze) {
        return new Span(
                instantOf(freeze.from().atStartOfDay(), zone),
                instantOf(freeze.lastDay().plusDays(1).atStartOfDay(), zone));
    }

    private static Instant instantOf(LocalDateTime time, ZoneId in) {
        ZoneOffsetTransition change = in.getRules().getTransition(time);
        return change != null && change.isGap()
                ? change.getInstant()
                : time.atZone(in).toInstant();
    }
}
