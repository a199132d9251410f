package dev.upshift.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/**
 * One document of a stream, not yet parsed. YAML allows its markers nowhere else at the start of a line, so a stream can
 * be cut up without parsing it, and a broken document then hides no other.
 */
@SuppressWarnings("ArrayRecordComponent") // A view of the whole file, which is never copied or compared.
record Document(byte[] bytes, int start, int end, int firstLine) {
    private static final int MARKER_LENGTH = 3;
    private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);

    /** Marks that editors leave where files were joined, or at their end. */
    private static final Pattern DEBRIS = Pattern.compile("\uFEFF|[\u001A\u0000]+\\s*\\z");

    /** Directives change nothing that is read here, and neither does the fence of a block pasted from Markdown. */
    private static final Pattern FRAME = Pattern.compile("(?m)^(%(YAML|TAG) .*|```\\w* *$)");

    static List<Document> split(byte[] utf8) {
        List<Document> documents = new ArrayList<>();
        int start = 0;
        int firstLine = 1;
        int line = 1;
        for (int at = 0; at < utf8.length; line++) {
            int next = at;
            while (next < utf8.length && utf8[next++] != '\n') {
                // Up to the start of the next line.
            }
            boolean opens = at > start && isMarker(utf8, at, '-');
            if (opens || isMarker(utf8, at, '.')) {
                documents.add(new Document(utf8, start, at, firstLine));
                start = opens ? at : next;
                firstLine = opens ? line : line + 1;
            }
            at = next;
        }
        documents.add(new Document(utf8, start, utf8.length, firstLine));
        return documents;
    }

    String text() {
        String text = new String(bytes, start, end - start, UTF_8);
        if (text.indexOf('\uFEFF') >= 0 || text.indexOf('\u001A') >= 0 || text.endsWith("\0")) {
            text = DEBRIS.matcher(text).replaceAll("");
        }
        return text.contains("%YAML") || text.contains("%TAG") || text.contains("```")
                ? FRAME.matcher(text).replaceAll("")
                : text;
    }

    private static boolean isMarker(byte[] text, int lineStart, char sign) {
        int at = lineStart;
        if (text[at] == BYTE_ORDER_MARK[0]
                && Arrays.equals(
                        text,
                        at,
                        Math.min(text.length, at + BYTE_ORDER_MARK.length),
                        BYTE_ORDER_MARK,
                        0,
                        BYTE_ORDER_MARK.length)) {
            at += BYTE_ORDER_MARK.length;
        }
        int after = at + MARKER_LENGTH;
        return after <= text.length
                && text[at] == sign
                && text[at + 1] == sign
                && text[at + 2] == sign
                && (after == text.length || Character.isWhitespace(text[after]));
    }
}
