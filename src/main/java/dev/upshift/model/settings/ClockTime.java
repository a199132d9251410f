package dev.upshift.model.settings;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.time.Duration;

/** A time on a 24-hour clock, from 0:00 to 24:00. It is kept as it was typed. */
public record ClockTime(@JsonValue String text) {

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public ClockTime {
        if (!text.matches("([01]?[0-9]|2[0-3]):[0-5][0-9]|24:00")) {
            throw new IllegalArgumentException(
                    "'" + text + "' is not a time from 0:00 to 24:00, such as 2:00 or 22:30");
        }
    }

    public Duration sinceMidnight() {
        int colon = text.indexOf(':');
        return Duration.ofHours(Integer.parseInt(text.substring(0, colon)))
                .plusMinutes(Integer.parseInt(text.substring(colon + 1)));
    }
}
