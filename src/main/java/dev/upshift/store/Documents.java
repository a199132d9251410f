package dev.upshift.store;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.upshift.model.Names;
import dev.upshift.model.UpshiftException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.StreamWriteFeature;

/** Reads and writes documents: a record's own fields, after {@code kind}, {@code formatVersion} and {@code toolVersion}. */
public final class Documents {
    public static final int FORMAT_VERSION = 1;

    /** The fields that every document has. A document's body must not use these names. */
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
            try {
                Json.PRETTY.without(StreamWriteFeature.AUTO_CLOSE_TARGET).writeValue(out, envelope(kind, body));
            } catch (JacksonException e) {
                throw IoFailures.causeOf(e).orElseThrow(() -> e);
            }
            out.write('\n');
        });
    }

    /** Anything but a whole document of that kind, in a format that this release knows, is an {@link UpshiftException}. */
    public static <T> T read(Path file, DocumentKind kind, Class<T> type) {
        return new DocumentReader(file, kind).read(type);
    }

    /** Checks only the first lines. Returns false for a file that cannot be read, or that can be read only once. */
    public static boolean seemsToBe(Path file, DocumentKind kind) {
        if (!Files.isRegularFile(file)) {
            return false;
        }
        try (InputStream in = Files.newInputStream(file);
                JsonParser json = Json.MAPPER.createParser(in)) {
            boolean inObject = json.nextToken() == JsonToken.START_OBJECT;
            while (inObject
                    && json.nextValue() != JsonToken.END_OBJECT
                    && !json.currentName().equals("kind")) {
                json.skipChildren();
            }
            return inObject && Names.of(kind).equals(json.getValueAsString());
        } catch (IOException | JacksonException notJson) {
            return false;
        }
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
