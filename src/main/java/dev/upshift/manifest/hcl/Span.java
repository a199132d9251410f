package dev.upshift.manifest.hcl;

/**
 * Where something is written in a file's text.
 *
 * @param line the line on which it starts, counted from 1
 * @param start the index of its first character, which for a string is the opening quote
 * @param end the index just past its last character, before any comment
 */
public record Span(int line, int start, int end) {}
