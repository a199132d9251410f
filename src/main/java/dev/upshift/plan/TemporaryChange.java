package dev.upshift.plan;

import java.util.List;

/**
 * A temporary change. {@code open} makes it, only while the body is unfinished; {@code close} holds the values to
 * restore, and runs only if the bracket was opened.
 */
public record TemporaryChange(StepId open, List<StepId> body, StepId close) {}
