package dev.upshift.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.upshift.catalog.Catalog;
import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.port.Clock;
import dev.upshift.port.Ports;
import dev.upshift.store.AtomicFiles;
import dev.upshift.store.DocumentKind;
import dev.upshift.store.Documents;
import dev.upshift.store.IoFailures;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;

/**
 * A sandbox that lives in a folder between commands. While it is open for changes it is saved every second or so, and
 * whole, so a run that is killed leaves a cluster that is a little younger but consistent.
 */
public final class SandboxDirectory implements AutoCloseable {
    private static final String STATE_FILE = "sandbox.json";
    private static final String LOCK_FILE = ".lock";
    private static final Duration SAVE_EVERY = Duration.ofSeconds(1);

    private final Path folder;
    private final FileChannel lock;
    private final Sandbox sandbox;
    private long savedAtNanos = System.nanoTime();

    private SandboxDirectory(Path folder, FileChannel lock, Sandbox sandbox) {
        this.folder = folder;
        this.lock = lock;
        this.sandbox = sandbox;
    }

    /** Never overwrites a sandbox. */
    public static void create(Path folder, Sandbox sandbox) {
        if (Files.exists(folder) && !Files.isDirectory(folder)) {
            throw new UpshiftException(Reason.BAD_USAGE, folder + " is a file, not a folder.", "Name another folder.");
        }
        try {
            Files.createDirectories(folder);
        } catch (IOException e) {
            throw unwritable(folder, e);
        }
        byte[] state = Documents.format(DocumentKind.SANDBOX, sandbox.save()).getBytes(UTF_8);
        if (!AtomicFiles.writeOnce(folder.resolve(STATE_FILE), out -> out.write(state))) {
            throw new UpshiftException(
                    Reason.BAD_USAGE, folder + " holds a sandbox already.", "Name another folder, or delete this one.");
        }
    }

    public static boolean isOne(Path folder) {
        return Files.exists(folder.resolve(STATE_FILE));
    }

    /** A copy: changing it changes nothing in the folder. */
    public static Sandbox read(Path folder) {
        return Sandbox.of(stateOf(folder));
    }

    private static Sandbox.State stateOf(Path folder) {
        return Documents.read(stateIn(folder), DocumentKind.SANDBOX, Sandbox.State.class);
    }

    /** Each process would have its own copy of the Lease, so the folder itself is locked. */
    public static SandboxDirectory openForChanges(Path folder, Catalog catalog) {
        stateIn(folder);
        try {
            FileChannel lock =
                    FileChannel.open(folder.resolve(LOCK_FILE), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            try {
                acquire(lock, folder);
                return new SandboxDirectory(folder, lock, Sandbox.of(stateOf(folder), catalog));
            } catch (IOException | RuntimeException e) {
                lock.close();
                throw e;
            }
        } catch (IOException e) {
            throw unwritable(folder, e);
        }
    }

    public Ports ports() {
        return sandbox.ports().with(new SavingClock());
    }

    @Override
    public void close() {
        try (lock) {
            save();
        } catch (IOException e) {
            throw unwritable(folder, e);
        }
    }

    private void save() {
        Documents.write(folder.resolve(STATE_FILE), DocumentKind.SANDBOX, sandbox.save());
        savedAtNanos = System.nanoTime();
    }

    private static void acquire(FileChannel lock, Path folder) throws IOException {
        boolean ours;
        try {
            ours = lock.tryLock() != null;
        } catch (OverlappingFileLockException e) {
            ours = false;
        }
        if (!ours) {
            throw new UpshiftException(
                    Reason.LOCK_HELD,
                    "Another run is changing the sandbox in " + folder + ", and only one may at a time.",
                    "Wait for it to end.");
        }
    }

    private static Path stateIn(Path folder) {
        Path file = folder.resolve(STATE_FILE);
        if (!Files.exists(file)) {
            throw new UpshiftException(
                    Reason.BAD_FILE,
                    "There is no sandbox in " + folder + ".",
                    "Make one with 'upshift sandbox create DIR'.");
        }
        return file;
    }

    private static UpshiftException unwritable(Path folder, IOException cause) {
        return new UpshiftException(
                Reason.WRITE_FAILED,
                "Could not write in " + folder + ": " + IoFailures.describe(cause) + ".",
                "Check the folder's permissions and the free space.",
                cause);
    }

    private final class SavingClock implements Clock {
        @Override
        public Instant now() {
            return sandbox.now();
        }

        @Override
        public void sleep(Duration duration) {
            sandbox.sleep(duration);
            if (System.nanoTime() - savedAtNanos > SAVE_EVERY.toNanos()) {
                save();
            }
        }
    }
}
