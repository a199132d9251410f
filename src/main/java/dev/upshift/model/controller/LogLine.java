package dev.upshift.model.controller;

import java.time.Instant;

/** An error that a container has logged. */
public record LogLine(Instant at, String message) {}
