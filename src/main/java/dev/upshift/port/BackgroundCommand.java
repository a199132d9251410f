package dev.upshift.port;

import java.util.Optional;

/** An external program that runs in the background while the run keeps its lock. */
public interface BackgroundCommand {
    /** Empty while it runs. */
    Optional<Result> poll();

    /** {@code complaint} is its error message, with nothing secret in it. */
    record Result(boolean succeeded, String complaint) {}
}
