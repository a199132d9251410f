package dev.upshift.model;

public enum Severity {
    BLOCKER,
    WARNING,
    INFO
}
