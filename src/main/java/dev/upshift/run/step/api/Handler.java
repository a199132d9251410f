package dev.upshift.run.step.api;

/** Carries out one step. What it keeps in memory only ever concerns this run: a new handler picks up where one died. */
public interface Handler {
    /** Changes nothing, and may be asked before the steps that this one needs have run. */
    StepState observe();

    /** Makes at most one change. Called only just after {@link #observe} gave {@code ToDo} or {@code Due}. */
    void advance();
}
