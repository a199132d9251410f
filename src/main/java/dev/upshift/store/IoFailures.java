package dev.upshift.store;

import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;

/** Turns file system exceptions into readable messages. */
public final class IoFailures {
    private IoFailures() {}

    /** The I/O failure that an unchecked exception wraps, if any. */
    static Optional<IOException> causeOf(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof IOException io) {
                return Optional.of(io);
            }
        }
        return Optional.empty();
    }

    /** A lower-case clause, such as "no space left on device". */
    public static String describe(IOException failure) {
        if (failure instanceof AccessDeniedException) {
            return "permission denied";
        }
        if (failure instanceof NoSuchFileException) {
            return "no such file or folder";
        }
        String reason = failure instanceof FileSystemException system ? system.getReason() : failure.getMessage();
        return reason == null ? "input or output failed" : reason.toLowerCase(Locale.ROOT);
    }

    public static UpshiftException unreadable(Path file, Reason reason, IOException cause) {
        if (cause instanceof NoSuchFileException) {
            return new UpshiftException(reason, file + " does not exist.", "Check the path.", cause);
        }
        if (Files.isDirectory(file)) {
            return new UpshiftException(reason, file + " is a folder, not a file.", "Give the path of a file.", cause);
        }
        return new UpshiftException(
                reason,
                "Could not read " + file + ": " + describe(cause) + ".",
                "Check the path and its permissions.",
                cause);
    }

    /** @param action what failed, such as "create a temporary folder" */
    public static UpshiftException couldNot(String action, IOException cause, String fix) {
        return new UpshiftException(
                Reason.WRITE_FAILED, "Could not " + action + ": " + describe(cause) + ".", fix, cause);
    }
}
