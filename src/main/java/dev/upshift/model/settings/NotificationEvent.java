package dev.upshift.model.settings;

/** The kinds of notification. A channel's {@code events} key chooses among them. */
public enum NotificationEvent {
    STARTED,
    STAGE_DONE,
    WAVE_STARTED,
    WAVE_DONE,
    /** A manual step is due while other steps still run. */
    MANUAL_STEP,
    UNHEALTHY,
    RECOVERED,
    PAUSED,
    FAILED,
    FINISHED,
    ABANDONED
}
