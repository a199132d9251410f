package dev.upshift.process;

import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.store.IoFailures;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** A temporary folder that is deleted with its contents when it is closed. */
public final class ScratchFolder implements AutoCloseable {
    private final Path folder;

    public ScratchFolder() {
        try {
            folder = Files.createTempDirectory("upshift-");
        } catch (IOException e) {
            throw new UpshiftException(
                    Reason.WRITE_FAILED,
                    "Could not create a temporary folder: " + IoFailures.describe(e) + ".",
                    "Free some disk space.",
                    e);
        }
    }

    public Path resolve(String name) {
        return folder.resolve(name);
    }

    @Override
    public void close() {
        try (Stream<Path> files = Files.walk(folder)) {
            files.sorted(Comparator.reverseOrder())
                    .forEach(file -> file.toFile().delete());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
