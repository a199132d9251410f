package dev.upshift.store;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.nio.file.Path;
import java.util.List;

/** Reads and writes documents: a record's own fields, after {@code kind}, {@code formatVersion} and {@code toolVersion}. */
public final class Documents {
    public static final int FORMAT_VERSION = 1;

    /** The fields that every document has, and no body. */
    public static final List<String> ENVELOPE_FIELDS = List.of("kind", "formatVersion", "toolVersion");

    private Documents() {}

    /** Indented, with a final newline. */
    public static String format(DocumentKind kind, Object body) {
        return Json.PRETTY.writeValueAsString(envelope(kind, body)) + "\n";
    }

    /** On one line, without a newline. */
    public static String formatLine(DocumentKind kind, Object body) {
        return Json.MAPPER.writeValueAsString(envelope(kind, body));
    }

    /** Streams what {@link #format} gives into a file, atomically. */
    public static void write(Path file, DocumentKind kind, Object body) {
        AtomicFiles.write(file, out -> {
            Json.PRETTY.writeValue(out, envelope(kind, body));
            out.write('\n');
        });
    }

    /** Anything but a whole document of that kind, in a format that this release knows, is an {@link UpshiftException}. */
    public static <T> T read(Path file, DocumentKind kind, Class<T> type) {
        return new DocumentReader(file, kind).read(type);
    }

    private static Envelope envelope(DocumentKind kind, Object body) {
        return new Envelope(kind, FORMAT_VERSION, ToolVersion.get(), body);
    }

    record Envelope(
            DocumentKind kind,
            int formatVersion,
            String toolVersion,
            @JsonUnwrapped Object body) {}
}
