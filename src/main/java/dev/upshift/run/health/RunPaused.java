package dev.upshift.run.health;

import dev.upshift.model.Durations;
import dev.upshift.model.Finding;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;

/** Ends a run with the exit code of a pause, from a gate or a handler that cannot tell whether it is safe to go on. */
public final class RunPaused extends RuntimeException {

    private RunPaused(String why) {
        super(why);
    }

    /** @param unknown the findings of the health checks that give no answer */
    public static RunPaused becauseOf(List<Finding> unknown, Duration waited) {
        return new RunPaused(
                "Paused, because the applications' health is still unknown after %s. %s Fix or ignore the health check, then run apply again."
                        .formatted(
                                Durations.format(waited),
                                unknown.stream().map(Finding::summary).collect(Collectors.joining(" "))));
    }
}
