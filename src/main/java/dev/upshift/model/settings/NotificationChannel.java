package dev.upshift.model.settings;

import java.util.List;

/**
 * A receiver of notifications.
 *
 * @param urlEnv the name of the environment variable that holds the URL. The URL is a secret, and plans store this record.
 * @param events empty for all events
 */
public record NotificationChannel(
        Type type, @Key.Unique(among = "notifications") String urlEnv, List<NotificationEvent> events) {
    /** The error does not repeat the value, because the likely mistake is to paste the URL itself. */
    public NotificationChannel {
        if (!urlEnv.matches("[A-Za-z_][A-Za-z0-9_]*")) {
            throw new Key.Invalid(
                    "urlEnv",
                    "must be the name of an environment variable, such as SLACK_WEBHOOK_URL",
                    "Put the URL in a variable, and write only its name here, without a $. The URL is a secret, and settings are copied into plans.");
        }
    }

    public enum Type {
        SLACK,
        /** CloudEvents 1.0, as JSON. */
        WEBHOOK
    }

    public boolean wants(NotificationEvent event) {
        return events.isEmpty() || events.contains(event);
    }

    /** A later channel replaces an earlier one that has the same variable. */
    public static List<NotificationChannel> merged(List<NotificationChannel> channels) {
        return RunSettings.lastOfEach(channels, NotificationChannel::urlEnv);
    }
}
