package dev.upshift.lab;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.function.Function;

/**
 * The classes that the tool loads to reach a cluster, archived by the first run that plans. The lab starts the tool a
 * hundred times, and would otherwise spend much of its time loading them.
 */
final class ClassArchive {
    private final Path file;
    private final Path claim;

    /** Java uses an archive only with the very jar that it was made from. */
    ClassArchive(Path jar) {
        file = jar.resolveSibling("lab-" + jar.toFile().lastModified() + ".jsa");
        claim = Path.of(file + ".claim");
    }

    List<String> flags() {
        return Files.exists(file) ? List.of("-XX:SharedArchiveFile=" + file) : List.of();
    }

    /** Making the archive costs as much as four runs, so of all the forks only one at a time is told to. */
    boolean claimFor(String command) {
        try {
            return !Files.exists(file)
                    && command.startsWith("plan ")
                    && command.contains("--cluster")
                    && claim.toFile().createNewFile();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The run is given its flags, and must have ended when it returns. */
    Tool.Result makeFrom(Function<List<String>, Tool.Result> run) {
        try {
            Path draft = Files.createTempFile(file.getParent(), "lab-", ".draft");
            Tool.Result result = run.apply(List.of("-XX:ArchiveClassesAtExit=" + draft));
            if (result.exit() == 0) {
                Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            }
            Files.deleteIfExists(draft);
            return result;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            claim.toFile().delete();
        }
    }
}
