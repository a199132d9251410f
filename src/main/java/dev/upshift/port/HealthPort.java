package dev.upshift.port;

import dev.upshift.model.settings.HealthCheck;
import dev.upshift.model.settings.HealthUrl;
import dev.upshift.model.settings.Hook;
import java.util.Map;
import java.util.Optional;

/** Samples the user's health checks and health URLs, and runs the user's hooks. */
public interface HealthPort {
    Sample sample(HealthUrl url);

    /** Never throws: a failed or denied call is an unknown sample. */
    Sample sample(HealthCheck check);

    /** Starts the hook with these variables added to the environment, and does not wait for it. */
    RunningHook start(Hook hook, Map<String, String> environment);

    interface RunningHook {
        /** Empty while it runs. A hook that outlasts its timeout is terminated, and fails. */
        Optional<HookResult> poll();
    }

    /** {@code detail} says how it ended, with the last lines of its output. */
    record HookResult(boolean passed, String detail) {}

    /**
     * One reading of a health check.
     *
     * @param detail continues a sentence that starts with the check's name, such as "answered 500."
     */
    record Sample(Status status, String detail) {
        public static final Sample GOOD = new Sample(Status.GOOD, "is good.");

        public enum Status {
            GOOD,
            BAD,
            /** No data, an error, or a server that cannot be reached. */
            UNKNOWN
        }

        public static Sample bad(String detail) {
            return new Sample(Status.BAD, detail);
        }

        public static Sample unknown(String detail) {
            return new Sample(Status.UNKNOWN, detail);
        }
    }
}
