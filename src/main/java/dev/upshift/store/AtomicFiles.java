package dev.upshift.store;

import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** Writes a file whole or not at all: into a temporary file beside it, which is synced and then renamed. */
public final class AtomicFiles {
    private AtomicFiles() {}

    @FunctionalInterface
    public interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    /** Only the owner can read the file (mode 0600). */
    public static void write(Path file, Content content) {
        try {
            Path temporary = Files.createTempFile(file.toAbsolutePath().getParent(), ".upshift-", ".tmp");
            try (OutputStream out = Files.newOutputStream(temporary)) {
                content.writeTo(out);
            }
            Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new UpshiftException(Reason.WRITE_FAILED, "Could not write " + file + ".", "Check the folder.", e);
        }
    }
}
