package dev.upshift.model.settings;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How many of a group's nodes try a new version first: a number, or a percentage that is rounded up. Zero means no canary. */
public record CanarySize(int value, boolean percent) {
    public static final CanarySize NONE = new CanarySize(0, false);
    private static final Pattern FORM = Pattern.compile("([0-9]{1,4}) ?(%?)");

    @JsonCreator
    public static CanarySize parse(String text) {
        Matcher form = FORM.matcher(text.strip());
        CanarySize size = form.matches()
                ? new CanarySize(Integer.parseInt(form.group(1)), !form.group(2).isEmpty())
                : null;
        if (size == null || (size.percent && size.value > 100)) {
            throw new IllegalArgumentException(
                    "'" + text + "' is not a number of nodes such as 1, or a percentage up to 100%");
        }
        return size;
    }

    public boolean isNone() {
        return value == 0;
    }

    /** Never more than the group has. */
    public int of(int nodes) {
        return Math.min(nodes, percent ? (value * nodes + 99) / 100 : value);
    }

    @JsonValue
    @Override
    public String toString() {
        return value + (percent ? "%" : "");
    }
}
