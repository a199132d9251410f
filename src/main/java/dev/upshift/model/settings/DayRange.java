package dev.upshift.model.settings;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.time.DayOfWeek;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** A day of the week, or a range such as {@code Fri-Mon}. A name may be cut to three letters or more, in any case. */
public record DayRange(@JsonValue String text) {
    private static final int SHORTEST_NAME = 3;

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public DayRange {
        endsOf(text);
    }

    public boolean contains(DayOfWeek day) {
        List<DayOfWeek> ends = endsOf(text);
        DayOfWeek first = ends.get(0);
        return daysBetween(first, day) <= daysBetween(first, ends.get(ends.size() - 1));
    }

    private static int daysBetween(DayOfWeek from, DayOfWeek to) {
        return Math.floorMod(to.getValue() - from.getValue(), DayOfWeek.values().length);
    }

    private static List<DayOfWeek> endsOf(String text) {
        return Stream.of(text.toUpperCase(Locale.ROOT).split("\\s*-\\s*", 2))
                .map(name -> Stream.of(DayOfWeek.values())
                        .filter(day ->
                                name.length() >= SHORTEST_NAME && day.name().startsWith(name))
                        .findFirst()
                        .orElseThrow(() -> new IllegalArgumentException(
                                "'" + text + "' is not a day such as Mon or monday, or a range such as Mon-Fri")))
                .toList();
    }
}
