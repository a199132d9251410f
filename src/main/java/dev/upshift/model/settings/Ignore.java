package dev.upshift.model.settings;

import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.RuleId;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/** Lets a rule's findings pass, on all objects or some, up to and including the day on which it expires. */
public record Ignore(
        @Key.Matches(regex = Key.ID, expected = "a single rule ID, as shown in findings")
        String rule,

        @Nullable ObjectPattern object,
        String reason,
        LocalDate expires) {
    public boolean covers(Finding finding, LocalDate today) {
        return covers(finding.rule(), finding.object(), today);
    }

    public boolean covers(RuleId id, @Nullable ObjectRef subject, LocalDate today) {
        return rule.equals(id.text())
                && !today.isAfter(expires)
                && (object == null || (subject != null && object.matches(subject)));
    }
}
