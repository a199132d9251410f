package dev.upshift.plan;

import java.util.List;

/**
 * A temporary change. {@code open} makes it, and runs only while a step of the body is unfinished. {@code close} has
 * the values to restore, and runs only if the change was made.
 */
public record TemporaryChange(StepId open, List<StepId> body, StepId close) {}
