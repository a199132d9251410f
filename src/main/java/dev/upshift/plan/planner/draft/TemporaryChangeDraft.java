package dev.upshift.plan.planner.draft;

/** A temporary change and its undoing, before they have a place in a stage. */
public record TemporaryChangeDraft(Task open, Task close) {}
