package dev.upshift.port;

import java.util.Optional;

/** Another program's work, which goes on while the run keeps its lock. */
public interface Job {
    /** Empty while it runs. */
    Optional<Result> poll();

    /** {@code complaint} is what it said of a failure, with nothing secret in it. */
    record Result(boolean succeeded, String complaint) {}
}
