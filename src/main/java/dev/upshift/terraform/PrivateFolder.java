package dev.upshift.terraform;

import dev.upshift.store.IoFailures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * The folder for Terraform plan files. They contain secrets in plain text, so only the user can read the folder, git
 * ignores it, and each file is deleted after use.
 */
final class PrivateFolder implements AutoCloseable {
    private final Path planFile;
    private final Path shownFile;

    PrivateFolder(Path module) {
        Path folder = module.resolve(".upshift");
        // Several runs may share a module, each in a workspace of its own.
        String run = UUID.randomUUID().toString();
        planFile = folder.resolve(run + ".tfplan");
        shownFile = folder.resolve(run + ".json");
        try {
            Files.setPosixFilePermissions(
                    Files.createDirectories(folder), PosixFilePermissions.fromString("rwx------"));
            Files.writeString(folder.resolve(".gitignore"), "*\n");
        } catch (IOException e) {
            throw IoFailures.couldNot("create " + folder, e, "Check the permissions of " + module + ".");
        }
    }

    Path planFile() {
        return planFile;
    }

    /** For the output of {@code show -json}. */
    Path shownFile() {
        return shownFile;
    }

    @Override
    public void close() {
        Stream.of(planFile, shownFile).forEach(file -> file.toFile().delete());
    }
}
