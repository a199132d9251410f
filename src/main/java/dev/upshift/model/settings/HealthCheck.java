package dev.upshift.model.settings;

import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Words;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One of the user's own signals. It has exactly one source. */
@Key.ExactlyOne(
        of = {"prometheus", "cloudwatch"},
        fix = "Give each check one source, and write a second check for the other.")
public record HealthCheck(
        @Key.Unique(among = "health checks")
        @Key.Matches(regex = Key.ID, expected = "at most 63 ASCII letters, digits, dots, hyphens and underscores")
        String name,

        @Nullable PrometheusCheck prometheus,
        @Nullable AlarmCheck cloudwatch) {
    /** What findings and ignores call it. */
    public ObjectRef ref() {
        return ObjectKind.HEALTH_CHECK.named(name);
    }

    /** What a person would look for, as a clause. */
    public String expectation() {
        if (prometheus != null) {
            return "every series of '" + prometheus.queryOnOneLine() + "' must be " + prometheus.limits() + ".";
        }
        AlarmCheck alarms = Objects.requireNonNull(cloudwatch);
        return "the CloudWatch alarms "
                + (alarms.prefix() == null ? Words.list(alarms.alarms()) : "that start with " + alarms.prefix())
                + " must be OK.";
    }
}
