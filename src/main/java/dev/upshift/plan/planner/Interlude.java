package dev.upshift.plan.planner;

/** A temporary change and its undoing, before they have a place in a stage. */
record Interlude(Task open, Task close) {}
