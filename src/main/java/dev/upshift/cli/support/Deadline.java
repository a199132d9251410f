package dev.upshift.cli.support;

import dev.upshift.model.Durations;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;

/** The value of {@code --deadline}, which can depend on when the run starts. */
public interface Deadline {
    Instant seenFrom(ZonedDateTime now);

    /** A duration, a local time of day (its next occurrence), or a date and time with or without an offset. */
    static Deadline parse(String text) {
        try {
            if (!text.contains(":")) {
                Duration duration = Durations.parse(text);
                return now -> now.plus(duration).toInstant();
            }
            if (!text.contains("T")) {
                LocalTime time = LocalTime.parse(text);
                return now -> (now.with(time).isAfter(now) ? now : now.plusDays(1))
                        .with(time)
                        .toInstant();
            }
            return DateTimeFormatter.ISO_DATE_TIME.parseBest(text, ZonedDateTime::from, LocalDateTime::from)
                            instanceof ZonedDateTime exact
                    ? now -> exact.toInstant()
                    : now -> LocalDateTime.parse(text).atZone(now.getZone()).toInstant();
        } catch (DateTimeParseException | IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "'" + text + "' is not a time such as 04:30, 2027-01-31T04:30:00Z or 2h", e);
        }
    }
}
