package dev.upshift.store;

import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.Objects;

/**
 * Writes a file whole or not at all: into a temporary file beside it, which is synced and then renamed. Only the owner
 * can read the result (mode 0600). A failure is an {@link UpshiftException}, and leaves the folder as it was.
 */
public final class AtomicFiles {
    /** Linux gives up on a chain of links at the same length. */
    private static final int MAX_LINKS = 40;

    private AtomicFiles() {}

    @FunctionalInterface
    public interface Content {
        /** Must not close the stream. */
        void writeTo(OutputStream out) throws IOException;
    }

    /** Replaces the file, or the file that a symbolic link leads to. A device or a pipe is written to, not replaced. */
    public static void write(Path file, Content content) {
        try {
            Path target = destination(file);
            if (isStream(target)) {
                try (OutputStream out = Files.newOutputStream(target, StandardOpenOption.APPEND)) {
                    content.writeTo(out);
                }
                return;
            }
            if (Files.exists(target) && !Files.isWritable(target)) {
                // A rename would succeed, but whoever made the file read-only wants it kept.
                throw new AccessDeniedException(target.toString());
            }
            publish(
                    target,
                    content,
                    (temporary, place) -> Files.move(temporary, place, StandardCopyOption.ATOMIC_MOVE));
        } catch (IOException e) {
            throw failure(file, e);
        }
    }

    /** Replaces the content of one of the user's own files. It keeps its mode and, where the system allows, its owner and group. */
    public static void rewrite(Path file, Content content) {
        try {
            publish(file.toRealPath(), content, (temporary, place) -> {
                copyAccess(place, temporary);
                Files.move(temporary, place, StandardCopyOption.ATOMIC_MOVE);
            });
        } catch (IOException e) {
            throw failure(file, e);
        }
    }

    private static void copyAccess(Path from, Path to) throws IOException {
        PosixFileAttributeView view = Files.getFileAttributeView(to, PosixFileAttributeView.class);
        if (view == null) {
            return;
        }
        PosixFileAttributes original = Files.readAttributes(from, PosixFileAttributes.class);
        view.setPermissions(original.permissions());
        try {
            view.setGroup(original.group());
            view.setOwner(original.owner());
        } catch (FileSystemException ignored) {
            // Only root may give a file away. It then belongs to whoever edited it, as with most editors.
        }
    }

    /**
     * Makes the file unless something has its name already. Of several writers at once, one wins.
     *
     * @return false if the name was taken; what has it is untouched
     */
    public static boolean writeOnce(Path file, Content content) {
        try {
            Path target = destination(file);
            if (Files.exists(target, LinkOption.NOFOLLOW_LINKS)) {
                return false;
            }
            publish(target, content, AtomicFiles::linkNew);
            return true;
        } catch (FileAlreadyExistsException e) {
            return false;
        } catch (IOException e) {
            throw failure(file, e);
        }
    }

    /** Follows links, even to a file that is yet to be made. */
    private static Path destination(Path file) throws IOException {
        Path target = file.toAbsolutePath();
        for (int links = 0; Files.isSymbolicLink(target) && !isDescriptor(target); links++) {
            if (links == MAX_LINKS) {
                throw badPath(file, "its symbolic links form a loop", "Fix the links, or choose another path.");
            }
            target = target.resolveSibling(Files.readSymbolicLink(target));
        }
        if (Files.isDirectory(target)) {
            throw badPath(file, "it is a folder", "Give the name of a file.");
        }
        Path folder = folderOf(target);
        if (Files.notExists(folder)) {
            throw badPath(
                    file, "the folder " + folder + " does not exist", "Create the folder, or choose another path.");
        }
        if (Files.isRegularFile(folder)) {
            throw badPath(file, folder + " is a file, not a folder", "Choose another path.");
        }
        return target;
    }

    private static boolean isStream(Path target) throws IOException {
        return Files.exists(target) && (!Files.isRegularFile(target) || isDescriptor(target));
    }

    /** {@code /dev/stdout} leads through one of these, perhaps on to a regular file that the shell holds open. */
    private static boolean isDescriptor(Path path) throws IOException {
        Path folder = folderOf(path).toRealPath();
        return folder.endsWith("fd") && (folder.startsWith("/proc") || folder.startsWith("/dev"));
    }

    private static void publish(Path target, Content content, Placement placement) throws IOException {
        Path temporary = Files.createTempFile(folderOf(target), ".upshift-", ".tmp");
        try {
            try (FileChannel channel = FileChannel.open(temporary, StandardOpenOption.WRITE)) {
                content.writeTo(Channels.newOutputStream(channel));
                channel.force(true);
            }
            placement.place(temporary, target);
        } finally {
            Files.deleteIfExists(temporary);
        }
        syncFolder(folderOf(target));
    }

    /** Unlike a rename, a hard link fails if its name is taken. */
    private static void linkNew(Path temporary, Path target) throws IOException {
        try {
            Files.createLink(target, temporary);
        } catch (UnsupportedOperationException | FileSystemException e) {
            // Some mounts have no hard links. This move refuses a taken name too, though not atomically.
            Files.move(temporary, target);
        }
    }

    private static void syncFolder(Path folder) {
        try (FileChannel channel = FileChannel.open(folder, StandardOpenOption.READ)) {
            channel.force(true);
        } catch (IOException ignored) {
            // Not every file system can sync a folder, and the file is whole and in place by now.
        }
    }

    private static Path folderOf(Path absolute) {
        return Objects.requireNonNullElse(absolute.getParent(), absolute);
    }

    private static UpshiftException badPath(Path file, String why, String fix) {
        return UpshiftException.usage("Cannot write " + file + ": " + why + ".", fix);
    }

    private static UpshiftException failure(Path file, IOException cause) {
        String why = IoFailures.describe(cause);
        String fix;
        if (cause instanceof AccessDeniedException) {
            fix = "Check the permissions of the file and its folder, or choose another path.";
        } else if (why.contains("no space") || why.contains("quota")) {
            fix = "Free some space, or choose a path on another disk.";
        } else {
            fix = "Check the path and its disk, or choose another path.";
        }
        String kept = Files.isRegularFile(file) ? " The existing file is unchanged." : "";
        return new UpshiftException(
                Reason.WRITE_FAILED, "Could not write " + file + ": " + why + "." + kept, fix, cause);
    }

    private interface Placement {
        void place(Path temporary, Path target) throws IOException;
    }
}
