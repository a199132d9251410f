package dev.upshift.model.settings;

import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * When disruptive steps may run: inside a window, if there are any, and outside every freeze.
 *
 * @param timeZone of the windows and the freezes
 */
public record MaintenanceSettings(@Nullable String timeZone, List<Window> windows, List<Freeze> freezes) {
    public static final MaintenanceSettings NONE = new MaintenanceSettings(null, List.of(), List.of());

    private static final String NAME_A_ZONE = "Set timeZone to a name such as Europe/Berlin, America/New_York or UTC.";

    public MaintenanceSettings {
        if (timeZone == null && !windows.isEmpty()) {
            throw new Key.Invalid("timeZone", "the times of the windows need", NAME_A_ZONE);
        }
        if (timeZone != null && !isZone(timeZone)) {
            throw new Key.Invalid("timeZone", "is '" + timeZone + "', which is not a known time zone", NAME_A_ZONE);
        }
    }

    /**
     * A window that opens every week. It closes on the next day if its end is earlier than its start.
     *
     * @param days those on which it opens; null for every day
     */
    public record Window(@Key.NotEmpty @Nullable List<DayRange> days, ClockTime start, ClockTime end) {

        public Window {
            if (days != null && days.isEmpty()) {
                throw new Key.Invalid(
                        "days",
                        "is empty, so the window would never open",
                        "List the days, or leave out the key for every day.");
            }
            if (lengthOf(start, end).isZero()) {
                throw new Key.Invalid(
                        "end", "is the same time as the start", "For a whole day, write start: 0:00 and end: 24:00.");
            }
        }

        public boolean opensOn(DayOfWeek day) {
            return days == null || days.stream().anyMatch(range -> range.contains(day));
        }

        /** By the clock on the wall, which a change of summer time can make differ from the time that passes. */
        public Duration length() {
            return lengthOf(start, end);
        }

        private static Duration lengthOf(ClockTime start, ClockTime end) {
            Duration length = end.sinceMidnight().minus(start.sinceMidnight());
            return length.isNegative() ? length.plusDays(1) : length;
        }
    }

    /** @param to the last day, which is frozen too; null for a freeze of one day */
    public record Freeze(
            LocalDate from, @Key.NotEmpty @Nullable LocalDate to, String reason) {
        private static final int LAST_YEAR = 9999;

        public Freeze {
            if (to != null && to.isBefore(from)) {
                throw new Key.Invalid("to", "is before the freeze's first day, " + from, "Correct one of the dates.");
            }
            if (Objects.requireNonNullElse(to, from).getYear() > LAST_YEAR) {
                throw new Key.Invalid(
                        to == null ? "from" : "to", "is after the year " + LAST_YEAR, "Correct the date.");
            }
        }

        public LocalDate lastDay() {
            return Objects.requireNonNullElse(to, from);
        }
    }

    public ZoneId zone() {
        return ZoneId.of(Objects.requireNonNullElse(timeZone, "UTC"));
    }

    /** Later windows replace these, so that a window can be moved or shortened. Freezes add up. */
    MaintenanceSettings overlaidWith(MaintenanceSettings later) {
        return new MaintenanceSettings(
                later.timeZone == null ? timeZone : later.timeZone,
                later.windows.isEmpty() ? windows : later.windows,
                Stream.concat(freezes.stream(), later.freezes.stream())
                        .distinct()
                        .toList());
    }

    private static boolean isZone(String name) {
        try {
            return !ZoneId.of(name).getId().isEmpty();
        } catch (DateTimeException e) {
            return false;
        }
    }
}
