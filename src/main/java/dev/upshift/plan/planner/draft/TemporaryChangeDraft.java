package dev.upshift.plan.planner.draft;

/** The two tasks that make and undo a temporary change, before they are placed in a stage. */
public record TemporaryChangeDraft(Task open, Task close) {}
