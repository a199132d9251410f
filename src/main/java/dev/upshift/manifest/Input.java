package dev.upshift.manifest;

import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Something to scan.
 *
 * @param name starts as the user typed it
 * @param named the user named it, and so expects it to be a manifest
 * @param rendered the content is what helm or kustomize made of the folder with this name
 */
public record Input(String name, boolean named, boolean rendered, Content content) {

    public interface Content {
        byte[] bytes() throws IOException;
    }

    public static Input of(String name, InputStream stream) {
        return new Input(name, true, false, () -> Limits.readAtMost(stream, Limits.FILE_BYTES, "It"));
    }

    static Input ofFile(String name, Path file, long size, boolean named) {
        return new Input(name, named, false, () -> {
            if (size > Limits.FILE_BYTES) {
                throw Limits.tooLarge("It", Limits.FILE_BYTES);
            }
            try (InputStream in = new FileInputStream(file.toFile())) {
                // A pipe has no size, and a device may never reach end of file.
                return size > 0 ? in.readAllBytes() : Limits.readAtMost(in, Limits.FILE_BYTES, "It");
            } catch (FileNotFoundException e) {
                throw new IOException(Files.exists(file) ? "permission denied" : "no such file", e);
            }
        });
    }

    /** Creates an input that is reported as unreadable, with this cause. */
    public static Input failing(String name, IOException cause) {
        return new Input(name, true, false, () -> {
            throw cause;
        });
    }
}
