package dev.upshift.cli.support;

/** The value of {@code --output}. */
public enum Format {
    TEXT,
    JSON,
    MARKDOWN,
    HTML,
    SARIF
}
