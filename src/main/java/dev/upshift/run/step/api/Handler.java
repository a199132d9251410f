package dev.upshift.run.step.api;

/**
 * Carries out one step. Its in-memory state concerns only the current run, so a new handler can resume the step after a
 * crash.
 */
@FunctionalInterface
public interface Handler {
    /**
     * Reads the cluster, and returns the step's state with its next change, if it has one. This never waits and changes
     * nothing itself. It may be called before the steps that this one needs have run.
     */
    StepState observe();
}
