package dev.upshift.store;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.upshift.model.Names;
import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import tools.jackson.core.JacksonException;

/** Reads and writes documents: a record's own fields, after {@code kind}, {@code formatVersion} and {@code toolVersion}. */
public final class Documents {
    public static final int FORMAT_VERSION = 1;

    private Documents() {}

    /** Indented, with a final newline. */
    public static String format(DocumentKind kind, Object body) {
        return Json.MAPPER.writerWithDefaultPrettyPrinter().writeValueAsString(envelope(kind, body)) + "\n";
    }

    /** On one line, without a newline. */
    public static String formatLine(DocumentKind kind, Object body) {
        return Json.MAPPER.writeValueAsString(envelope(kind, body));
    }

    public static void write(Path file, DocumentKind kind, Object body) {
        AtomicFiles.write(file, out -> Json.MAPPER.writeValue(out, envelope(kind, body)));
    }

    /** Anything but a whole document of that kind, in a format that this release knows, is an {@link UpshiftException}. */
    public static <T> T read(Path file, DocumentKind kind, Class<T> type) {
        try (InputStream in = Files.newInputStream(file)) {
            return Json.MAPPER.readValue(in, type);
        } catch (IOException | JacksonException e) {
            throw new UpshiftException(
                    Reason.BAD_FILE, file + " is not a readable " + Names.of(kind) + ".", "Make it again.", e);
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
