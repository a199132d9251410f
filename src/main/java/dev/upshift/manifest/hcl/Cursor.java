package dev.upshift.manifest.hcl;

import dev.upshift.manifest.tree.Unreadable;
import java.util.Arrays;
import java.util.stream.IntStream;

/** A position in the text of a Terraform file. It moves over what is not part of any value: spaces and comments. */
final class Cursor {
    private static final int DEEPEST = 100;

    private final String text;
    private final int[] lineEnds;
    private int at;
    private int depth;

    Cursor(String text) {
        this.text = text;
        lineEnds = IntStream.range(0, text.length())
                .filter(index -> text.charAt(index) == '\n')
                .toArray();
    }

    int position() {
        return at;
    }

    void advance(int characters) {
        at += characters;
    }

    boolean atEnd() {
        return at >= text.length();
    }

    boolean isAt(String expected) {
        return text.startsWith(expected, at);
    }

    boolean isAtAnyOf(String characters) {
        return !atEnd() && characters.indexOf(text.charAt(at)) >= 0;
    }

    char peek() {
        if (atEnd()) {
            throw fault();
        }
        return text.charAt(at);
    }

    boolean take(String expected) {
        boolean found = isAt(expected);
        at += found ? expected.length() : 0;
        return found;
    }

    void expect(String expected) {
        if (!take(expected)) {
            throw fault();
        }
    }

    /** Takes letters, digits, underscores and dashes, and any of the other characters given. */
    String word(String others) {
        int start = at;
        while (!atEnd() && (Character.isLetterOrDigit(peek()) || isAtAnyOf("_-") || isAtAnyOf(others))) {
            at++;
        }
        return text.substring(start, at);
    }

    /** The rest of the line, without its end and without moving. */
    String restOfLine() {
        int end = text.indexOf('\n', at);
        return text.substring(Math.min(at, text.length()), end < 0 ? text.length() : end);
    }

    void skipSpace(boolean acrossLines) {
        while (!atEnd()) {
            if (isAtAnyOf(" \t\r\uFEFF") || (acrossLines && isAt("\n"))) {
                at++;
            } else if (isAt("/*")) {
                int close = text.indexOf("*/", at + 2);
                if (close < 0) {
                    throw fault();
                }
                at = close + 2;
            } else if (isAt("#") || isAt("//")) {
                at += restOfLine().length();
            } else {
                return;
            }
        }
    }

    void descend() {
        if (++depth > DEEPEST) {
            throw new Unreadable("It nests deeper than the limit of " + DEEPEST + " levels.", lineOf(at));
        }
    }

    void ascend() {
        depth--;
    }

    Span since(int start) {
        return new Span(lineOf(start), start, at);
    }

    int lineOf(int position) {
        int found = Arrays.binarySearch(lineEnds, position);
        return 1 + (found < 0 ? -found - 1 : found);
    }

    Unreadable fault() {
        return new Unreadable("Not valid HCL.", lineOf(at));
    }
}
