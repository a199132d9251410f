package dev.upshift.port;

import dev.upshift.model.settings.HealthUrl;
import dev.upshift.model.settings.Hook;
import java.util.Map;
import java.util.Optional;

/** Runs the user's health URL checks and hooks. */
public interface Probes {
    /** Empty if the URL answers as it should; otherwise what happened instead. */
    Optional<String> check(HealthUrl url);

    /** Starts the hook with these variables added to the environment, and does not wait for it. */
    RunningHook start(Hook hook, Map<String, String> environment);

    interface RunningHook {
        /** Empty while it runs. A hook that outlasts its timeout is terminated, and fails. */
        Optional<HookResult> poll();
    }

    /** {@code detail} says how it ended, with the last lines of its output. */
    record HookResult(boolean passed, String detail) {}
}
