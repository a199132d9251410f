package dev.upshift.run.health;

import dev.upshift.model.Finding;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.RuleId;
import dev.upshift.model.settings.HealthCheck;
import dev.upshift.model.settings.HealthUrl;
import dev.upshift.model.settings.Hook;
import dev.upshift.port.HealthPort;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;

/** The samples of one of the user's health checks. */
final class CheckHistory {
    private final RuleId rule;
    private final ObjectRef subject;
    private final String title;
    private final String fix;
    private HealthPort.Sample last = HealthPort.Sample.GOOD;
    private Instant sampledAt = Instant.MIN;
    private int badInARow;

    /** @param title starts the sentence that a sample's detail ends */
    private CheckHistory(RuleId rule, ObjectRef subject, String title, String fix) {
        this.rule = rule;
        this.subject = subject;
        this.title = title;
        this.fix = fix;
    }

    static CheckHistory of(HealthUrl health) {
        URI url = health.url();
        // A query or a user name can hold a secret.
        String shown = url.getHost() + (url.getPort() < 0 ? "" : ":" + url.getPort()) + url.getRawPath();
        return new CheckHistory(
                RuleId.HEALTH_URL,
                ObjectKind.URL.named(shown),
                "The health URL at " + shown,
                "Check the service behind this URL.");
    }

    static CheckHistory of(HealthCheck check) {
        return new CheckHistory(
                RuleId.HEALTH_CHECK,
                check.ref(),
                "Health check " + check.name(),
                "Fix the cause, or correct the check in the settings. To go on without the check, ignore the rule "
                        + RuleId.HEALTH_CHECK.text() + " for the object "
                        + check.ref().kind() + "/" + check.name() + ".");
    }

    static CheckHistory of(Hook hook) {
        return new CheckHistory(
                RuleId.VERIFY_HOOK,
                ObjectKind.HOOK.named(hook.name()),
                "Hook " + hook.name(),
                "Run the hook's command manually to find out why it fails.");
    }

    /** An unknown sample does not end a row of bad ones, because an overloaded server often gives both. */
    void record(HealthPort.Sample sample, Instant now) {
        last = sample;
        sampledAt = now;
        badInARow = switch (sample.status()) {
            case GOOD -> 0;
            case BAD -> badInARow + 1;
            case UNKNOWN -> badInARow;
        };
    }

    HealthPort.Sample.Status status() {
        return last.status();
    }

    int badInARow() {
        return badInARow;
    }

    boolean hasSampleSince(Instant time) {
        return !sampledAt.isBefore(time);
    }

    boolean isOlderThan(Duration age, Instant now) {
        return !sampledAt.plus(age).isAfter(now);
    }

    /** Describes the last sample. */
    Finding finding() {
        return Finding.blocker(rule).about(subject).mayPass().saying(title + " " + last.detail(), fix);
    }
}
