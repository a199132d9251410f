package dev.upshift.terraform;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The top-level assignments of a {@code .tfvars} file, with the place of each value, so that one can be changed and nothing else. */
final class Assignments {
    /** @param end just past the value's last token, before any comment */
    record Span(int start, int end) {}

    private static final Pattern HEREDOC = Pattern.compile("<<-?([\\w-]+)\\r?\\n");
    private static final Pattern NAME = Pattern.compile("([A-Za-z_][\\w-]*)[ \\t]*=[ \\t]*");
    private static final int DEEPEST = 100;

    private final String text;
    private int at;

    private Assignments(String text) {
        this.text = text;
    }

    /** @throws IllegalArgumentException with the line, if the text is not a list of assignments */
    static Map<String, Span> in(String text) {
        return new Assignments(text).all();
    }

    private Map<String, Span> all() {
        Map<String, Span> spans = new LinkedHashMap<>();
        while (at < text.length()) {
            if (Character.isWhitespace(text.charAt(at)) || text.charAt(at) == '\uFEFF') {
                at++;
            } else if (!skipComment()) {
                Matcher name = NAME.matcher(text).region(at, text.length());
                if (!name.lookingAt() || spans.containsKey(name.group(1))) {
                    throw fault();
                }
                at = name.end();
                spans.put(name.group(1), value());
            }
        }
        return spans;
    }

    private Span value() {
        int start = at;
        int end = at;
        while (at < text.length() && text.charAt(at) != '\n') {
            if (Character.isWhitespace(text.charAt(at))) {
                at++;
            } else if (!skipComment()) {
                skipToken(0);
                end = at;
            }
        }
        if (end == start) {
            throw fault();
        }
        return new Span(start, end);
    }

    private void skipToken(int depth) {
        Matcher heredoc = HEREDOC.matcher(text).region(at, text.length());
        char first = text.charAt(at++);
        if (depth > DEEPEST || ")]}".indexOf(first) >= 0) {
            throw fault();
        } else if (first == '"') {
            skipString(depth);
        } else if ("([{".indexOf(first) >= 0) {
            skipNested(depth + 1);
        } else if (heredoc.lookingAt()) {
            Matcher close = Pattern.compile("(?m)^[ \\t]*" + Pattern.quote(heredoc.group(1)) + "(?=[ \\t]*$)")
                    .matcher(text);
            if (!close.find(heredoc.end())) {
                throw fault();
            }
            at = close.end();
        }
    }

    private void skipNested(int depth) {
        while (")]}".indexOf(peek()) < 0) {
            if (!skipComment()) {
                skipToken(depth);
            }
        }
        at++;
    }

    private void skipString(int depth) {
        while (peek() != '"') {
            if (peek() == '\n') {
                throw fault();
            } else if (text.startsWith("$${", at) || text.startsWith("%%{", at)) {
                at += 3;
            } else if (text.startsWith("${", at) || text.startsWith("%{", at)) {
                at += 2;
                skipNested(depth + 1);
            } else {
                at += peek() == '\\' ? 2 : 1;
            }
        }
        at++;
    }

    /** A line comment is skipped up to, but not including, the newline. */
    private boolean skipComment() {
        if (text.startsWith("/*", at)) {
            int close = text.indexOf("*/", at + 2);
            if (close < 0) {
                throw fault();
            }
            at = close + 2;
            return true;
        }
        if (text.startsWith("#", at) || text.startsWith("//", at)) {
            int lineEnd = text.indexOf('\n', at);
            at = lineEnd < 0 ? text.length() : lineEnd;
            return true;
        }
        return false;
    }

    private char peek() {
        if (at >= text.length()) {
            throw fault();
        }
        return text.charAt(at);
    }

    private IllegalArgumentException fault() {
        return new IllegalArgumentException("line "
                + (1
                        + text.chars()
                                .limit(at)
                                .filter(character -> character == '\n')
                                .count()));
    }
}
