package dev.upshift.manifest.tree;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * One document of a stream, not yet parsed. YAML allows its markers nowhere else at the start of a line, so a stream can
 * be cut up without parsing it, and a broken document then hides no other.
 */
public record Document(String text, int firstLine) {

    private static final int MARKER_LENGTH = 3;

    /** YAML allows a byte order mark and directives before each document. They change nothing that is read here. */
    private static final Pattern PREFIX = Pattern.compile("(?m)^(\uFEFF|%(YAML|TAG) .*)");

    public Document {
        // The pattern is tried at every character, which costs a tenth of parsing the document.
        if (text.indexOf('\uFEFF') >= 0 || text.contains("%YAML ") || text.contains("%TAG ")) {
            text = PREFIX.matcher(text).replaceAll("");
        }
    }

    public static List<Document> split(String stream) {
        List<Document> documents = new ArrayList<>();
        int start = 0;
        int firstLine = 1;
        int line = 1;
        for (int at = 0; at < stream.length(); line++) {
            boolean opens = at > start && isMarker(stream, at, "---");
            if (opens || isMarker(stream, at, "...")) {
                documents.add(new Document(stream.substring(start, at), firstLine));
                start = opens ? at : at + MARKER_LENGTH;
                firstLine = line;
            }
            int lineEnd = stream.indexOf('\n', at);
            at = lineEnd < 0 ? stream.length() : lineEnd + 1;
        }
        documents.add(new Document(stream.substring(start), firstLine));
        return documents;
    }

    private static boolean isMarker(String stream, int at, String marker) {
        int after = at + MARKER_LENGTH;
        return stream.startsWith(marker, at)
                && (after == stream.length() || " \t\r\n".indexOf(stream.charAt(after)) >= 0);
    }
}
