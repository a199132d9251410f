package dev.upshift.process;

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
            throw IoFailures.couldNot("create a temporary folder", e, "Free some disk space.");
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
