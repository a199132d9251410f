package dev.upshift.model;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations as operators write them: {@code 200ms}, {@code 60s}, {@code 1h30m}. */
public final class Durations {
    private static final Pattern FORM =
            Pattern.compile("(?:(\\d{1,6})h)?(?:(\\d{1,7})m(?!s))?(?:(\\d{1,9})s)?(?:(\\d{1,9})ms)?");
    private static final List<ChronoUnit> UNITS =
            List.of(ChronoUnit.HOURS, ChronoUnit.MINUTES, ChronoUnit.SECONDS, ChronoUnit.MILLIS);

    private Durations() {}

    public static Duration parse(String text) {
        if (text.strip().equals("0")) {
            return Duration.ZERO;
        }
        Matcher form = FORM.matcher(text.strip());
        if (text.isBlank() || !form.matches()) {
            throw new IllegalArgumentException("'" + text + "' is not a duration such as 200ms, 60s, 15m or 1h30m");
        }
        Duration total = Duration.ZERO;
        for (int unit = 0; unit < UNITS.size(); unit++) {
            String amount = form.group(unit + 1);
            if (amount != null) {
                total = total.plus(Long.parseLong(amount), UNITS.get(unit));
            }
        }
        return total;
    }

    /** Exact to the millisecond; {@link #parse} reads it back. */
    public static String format(Duration duration) {
        String text = part(duration.toHours(), "h")
                + part(duration.toMinutesPart(), "m")
                + part(duration.toSecondsPart(), "s")
                + part(duration.toMillisPart(), "ms");
        return text.isEmpty() ? "0s" : text;
    }

    /** For reading: seconds below a minute, whole minutes above. */
    public static String roughly(Duration duration) {
        return duration.toMinutes() == 0
                ? duration.toSeconds() + "s"
                : format(duration.plusSeconds(30).truncatedTo(ChronoUnit.MINUTES));
    }

    private static String part(long amount, String unit) {
        return amount == 0 ? "" : amount + unit;
    }
}
