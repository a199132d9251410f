package dev.upshift.manifest;

import dev.upshift.manifest.tree.Limits;
import dev.upshift.manifest.tree.Unreadable;
import dev.upshift.model.Words;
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
 */
public record Input(String name, Origin origin, Content content) {
    public enum Origin {
        /** The user named it, and so expects it to be a manifest. */
        NAMED,
        FOUND_IN_FOLDER,
        /** The content is what helm or kustomize made of the folder with this name. */
        RENDERED
    }

    public interface Content {
        byte[] bytes() throws IOException;
    }

    public static Input of(String name, InputStream stream) {
        return new Input(name, Origin.NAMED, () -> Limits.readAtMost(stream, Limits.FILE_BYTES, "It"));
    }

    static Input ofFile(String name, Path file, long size, Origin origin) {
        return new Input(name, origin, () -> {
            Limits.require(size, Limits.FILE_BYTES, "It");
            try (InputStream in = new FileInputStream(file.toFile())) {
                // A pipe has no size, and a device may never reach end of file.
                return size > 0 ? in.readAllBytes() : Limits.readAtMost(in, Limits.FILE_BYTES, "It");
            } catch (FileNotFoundException e) {
                throw new IOException(Files.exists(file) ? "permission denied" : "no such file", e);
            }
        });
    }

    /** A chart or kustomization that is reported as unreadable, with the renderer's own words. */
    public static Input unrendered(String name, String reason) {
        return new Input(name, Origin.RENDERED, () -> {
            throw new Unreadable("It cannot be rendered: " + Words.sentence(reason));
        });
    }

    /** Creates an input that is reported as unreadable, with this cause. */
    public static Input failing(String name, IOException cause) {
        return new Input(name, Origin.NAMED, () -> {
            throw cause;
        });
    }
}
