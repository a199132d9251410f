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
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A sandbox that is stored in a folder between commands. While it is open for changes, it is saved atomically about
 * once a second, so a killed run leaves a slightly earlier but consistent state.
 */
public final class SandboxDirectory implements AutoCloseable {
    private static final String STATE_FILE = "sandbox.json";
    private static final String LOCK_FILE = ".lock";
    private static final Duration SAVE_EVERY = Duration.ofSeconds(1);

    private static final Map<Path, Mount> MOUNTS = new ConcurrentHashMap<>();

    private final Path folder;
    /** Missing for a mounted sandbox, which has no files. */
    private final @Nullable FileChannel lock;

    private final Sandbox sandbox;
    private long savedAtNanos = System.nanoTime();

    private SandboxDirectory(Path folder, @Nullable FileChannel lock, Sandbox sandbox) {
        this.folder = folder;
        this.lock = lock;
        this.sandbox = sandbox;
    }

    /**
     * A sandbox in memory that stands in for a folder until it is closed.
     *
     * @param portsOfARun asked once by each command that changes the sandbox
     */
    public record Mount(Path folder, Sandbox sandbox, Supplier<Ports> portsOfARun) implements AutoCloseable {
        @Override
        public void close() {
            MOUNTS.remove(folder);
        }
    }

    /** Lets a test give whole commands a sandbox whose calls it can watch, fail or cut off. */
    public static Mount mount(Path folder, Sandbox sandbox, Supplier<Ports> portsOfARun) {
        Mount mount = new Mount(folder, sandbox, portsOfARun);
        MOUNTS.put(folder, mount);
        return mount;
    }

    /** Never overwrites a sandbox. */
    public static void create(Path folder, Sandbox sandbox) {
        if (Files.exists(folder) && !Files.isDirectory(folder)) {
            throw UpshiftException.usage(folder + " is a file, not a folder.", "Name another folder.");
        }
        try {
            Files.createDirectories(folder);
        } catch (IOException e) {
            throw unwritable(folder, e);
        }
        byte[] state = Documents.format(DocumentKind.SANDBOX, sandbox.save()).getBytes(UTF_8);
        if (!AtomicFiles.writeOnce(folder.resolve(STATE_FILE), out -> out.write(state))) {
            throw UpshiftException.usage(
                    folder + " already contains a sandbox.", "Name another folder, or delete this one.");
        }
    }

    public static boolean isOne(Path folder) {
        return Files.exists(folder.resolve(STATE_FILE));
    }

    /** A copy: changing it changes nothing in the folder. */
    public static Sandbox read(Path folder) {
        Mount mount = MOUNTS.get(folder);
        return Sandbox.of(mount == null ? stateOf(folder) : mount.sandbox().save());
    }

    private static Sandbox.State stateOf(Path folder) {
        return Documents.read(stateIn(folder), DocumentKind.SANDBOX, Sandbox.State.class);
    }

    /** Each process would have its own copy of the Lease, so the folder itself is locked. */
    public static SandboxDirectory openForChanges(Path folder, Catalog catalog) {
        Mount mount = MOUNTS.get(folder);
        if (mount != null) {
            return new SandboxDirectory(folder, null, mount.sandbox());
        }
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
        Mount mount = MOUNTS.get(folder);
        return mount == null
                ? sandbox.portsOn(new SavingClock())
                : mount.portsOfARun().get();
    }

    @Override
    public void close() {
        if (lock == null) {
            return;
        }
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
                    "Another run is changing the sandbox in " + folder + ", and only one run can change it at a time.",
                    "Wait for the other run to finish.");
        }
    }

    private static Path stateIn(Path folder) {
        Path file = folder.resolve(STATE_FILE);
        if (!Files.exists(file)) {
            throw new UpshiftException(
                    Reason.BAD_FILE,
                    "There is no sandbox in " + folder + ".",
                    "Create one with 'upshift sandbox create DIR'.");
        }
        return file;
    }

    private static UpshiftException unwritable(Path folder, IOException cause) {
        return IoFailures.couldNot("write in " + folder, cause, "Check the folder's permissions and the free space.");
    }

    private final class SavingClock implements Clock {
        @Override
        public boolean isVirtual() {
            return true;
        }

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
