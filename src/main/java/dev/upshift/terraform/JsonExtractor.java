package dev.upshift.terraform;

import java.io.BufferedReader;
import java.io.CharArrayWriter;
import java.io.IOException;
import java.io.PushbackReader;
import java.io.Reader;
import java.util.Optional;
import java.util.regex.Pattern;
import tools.jackson.core.JsonParser;

/** Finds the JSON documents in a program's output, among the lines that wrappers put around them. */
final class JsonExtractor {
    private static final String PLAN_OPENS = "{\"format_version\"";
    private static final Pattern OBJECT_OPENS = Pattern.compile("\\{\\s*+[\"}].*|\\{\\s*+", Pattern.DOTALL);
    private static final Pattern COLOURS = Pattern.compile("\\x1b\\[[0-9;]*m");
    private static final Pattern PLAN_PROSE = Pattern.compile(
            "will perform the following actions|used the selected providers|No changes\\.|Plan: \\d+ to |Refreshing state\\.\\.\\.|# \\S+ (will|must) be ");
    private static final int LONGEST_LINE_KEPT = 200;
    private static final int PEEK = 32;

    /** More than the parser reads ahead. */
    private static final int PUSHBACK = 64 * 1024;

    private final PushbackReader text;
    private boolean sawText;
    private boolean sawNul;
    private boolean sawPlanProse;

    JsonExtractor(Reader source) {
        text = new PushbackReader(new BufferedReader(source), PUSHBACK);
    }

    /**
     * A parser at the next document, if there is one.
     *
     * @param behindPrefix a plan counts even behind a prefix on its line, such as Terragrunt's timestamp
     */
    Optional<JsonParser> next(boolean behindPrefix) throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next = text.read(); next >= 0; next = text.read()) {
            if (next == '{') {
                text.unread(next);
                String ahead = peek();
                String prefix = COLOURS.matcher(line).replaceAll("");
                boolean startsLine = prefix.isEmpty() || (prefix.isBlank() && !sawText);
                if (startsLine ? OBJECT_OPENS.matcher(ahead).matches() : behindPrefix && ahead.startsWith(PLAN_OPENS)) {
                    return Optional.of(Streaming.JSON.createParser(text));
                }
                text.skip(1);
            }
            if (next == '\n' || next == '\r') {
                passOver(line);
            } else if (line.length() < LONGEST_LINE_KEPT) {
                line.append((char) next);
            }
        }
        passOver(line);
        return Optional.empty();
    }

    /** Takes back what the parser has read beyond its document. */
    void resumeAfter(JsonParser json) throws IOException {
        CharArrayWriter unparsed = new CharArrayWriter();
        json.releaseBuffered(unparsed);
        text.unread(unparsed.toCharArray());
        sawText = true;
    }

    boolean sawText() {
        return sawText;
    }

    /** UTF-16 without a byte order mark is valid UTF-8, with a NUL beside each letter. */
    boolean sawNul() {
        return sawNul;
    }

    /** Whether the output had lines of Terraform's human-readable plan. */
    boolean sawPlanProse() {
        return sawPlanProse;
    }

    private void passOver(StringBuilder line) {
        String plain = COLOURS.matcher(line).replaceAll("");
        sawText |= !plain.isBlank();
        sawNul |= plain.contains("\0");
        sawPlanProse |= PLAN_PROSE.matcher(plain).find();
        line.setLength(0);
    }

    private String peek() throws IOException {
        char[] ahead = new char[PEEK];
        int length = 0;
        for (int read = 0; read >= 0 && length < PEEK; length += Math.max(0, read)) {
            read = text.read(ahead, length, PEEK - length);
        }
        text.unread(ahead, 0, length);
        return new String(ahead, 0, length);
    }
}
