package dev.upshift.cli;

/** The value of {@code --output}. */
enum Format {
    TEXT,
    JSON,
    MARKDOWN,
    HTML,
    SARIF
}
