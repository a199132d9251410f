package dev.upshift.model.settings;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** CloudWatch alarms, all of which must be OK. */
@Key.ExactlyOne(
        of = {"alarms", "prefix"},
        fix = "List the alarms' names under 'alarms', or give the start of their names as 'prefix'.")
public record AlarmCheck(
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<@Key.Matches(regex = NAME, expected = EXPECTED) String> alarms,

        @Key.Matches(regex = NAME, expected = EXPECTED) @Nullable
        String prefix) {
    private static final String NAME = ".{1,255}";
    private static final String EXPECTED = "one line of at most 255 characters";

    public AlarmCheck {
        if (alarms.isEmpty() && prefix == null) {
            throw new Key.Invalid("alarms", "is empty, so the check would watch nothing", "Name at least one alarm.");
        }
    }
}
