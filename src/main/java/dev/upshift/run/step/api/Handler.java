package dev.upshift.run.step.api;

/**
 * Carries out one step. Its in-memory state concerns only the current run, so a new handler can resume the step after a
 * crash.
 */
public interface Handler {
    /** Changes nothing, and may be asked before the steps that this one needs have run. */
    StepState observe();

    /** Makes at most one change. Called only just after {@link #observe} gave {@code ToDo} or {@code Due}. */
    void advance();
}
