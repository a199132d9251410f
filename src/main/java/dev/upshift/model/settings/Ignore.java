package dev.upshift.model.settings;

import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/** Lets a rule's findings pass, on all objects or some, up to and including the day on which it expires. */
public record Ignore(String rule, @Nullable ObjectPattern object, String reason, LocalDate expires) {
    public boolean covers(Finding finding, LocalDate today) {
        ObjectRef subject = finding.object();
        return rule.equals(finding.rule())
                && !today.isAfter(expires)
                && (object == null || (subject != null && object.matches(subject)));
    }
}
