package dev.upshift.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.store.IoFailures;
import dev.upshift.store.ToolVersion;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The file of {@code --log}, with one line for each request and each program. A call is described only by the parts that
 * cannot hold a secret, so nothing has to be recognized as one. There is one log for the whole process, because the AWS SDK
 * makes clients of its own, to which nothing can be handed.
 */
public final class CallLog {
    private static final String HEADING = "# upshift ";
    private static final DateTimeFormatter TIME =
            new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);

    /** The only arguments that are logged. Any other may be a value, or a hook's password. */
    private static final Set<String> SUBCOMMANDS =
            Set.of("apply", "plan", "pull", "rollback", "show", "template", "upgrade", "version");

    private static volatile @Nullable CallLog current;

    private final Path file;
    private final OutputStream out;
    private final Consumer<String> warn;
    private final Set<Call> running = new LinkedHashSet<>();
    private boolean hasFailed;

    private CallLog(Path file, OutputStream out, Consumer<String> warn) {
        this.file = file;
        this.out = out;
        this.warn = warn;
    }

    /**
     * Adds to the file, so that a run and its resumptions can share one.
     *
     * @param command the command's name, without its arguments
     * @param warn is told, once, if a later line cannot be written
     */
    public static void start(Path file, String command, Consumer<String> warn) {
        try {
            requireLogOrNothing(file);
            OutputStream out = Files.newOutputStream(file, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
            try {
                out.write("%s%s, Java %s: %s\n"
                        .formatted(HEADING, ToolVersion.get(), Runtime.version().feature(), command)
                        .getBytes(UTF_8));
            } catch (IOException e) {
                out.close();
                throw e;
            }
            current = new CallLog(file, out, warn);
        } catch (IOException e) {
            throw new UpshiftException(
                    Reason.WRITE_FAILED,
                    "The log " + file + " cannot be written: " + IoFailures.describe(e) + ".",
                    "Give --log a file in a folder that exists and that you can write to.",
                    e);
        }
    }

    /** In {@code scan --log a.yaml b.yaml}, a forgotten name must not damage a manifest. */
    private static void requireLogOrNothing(Path file) throws IOException {
        // Standard error may be redirected to a file that already holds other text.
        if (!Files.isRegularFile(file) || file.equals(Path.of("/dev/stderr"))) {
            return;
        }
        try (InputStream in = Files.newInputStream(file)) {
            String start = new String(in.readNBytes(HEADING.length()), UTF_8);
            if (!start.isEmpty() && !start.equals(HEADING)) {
                throw UpshiftException.usage(
                        file + " exists and is not a log of Upshift, so it was left as it is.",
                        "Give --log another file.");
            }
        }
    }

    /** Ends the log, if there is one, with the calls that are still running. */
    public static void stop() {
        CallLog log = current;
        current = null;
        if (log != null) {
            log.close();
        }
    }

    /**
     * Begins one attempt at an HTTP request. The URL's user, password and query are left out.
     *
     * @param action the name that IAM or RBAC has for the request, or empty
     */
    public static Call request(String service, String action, String method, URI url) {
        String server = Objects.toString(url.getRawAuthority(), "").replaceFirst(".*@", "");
        return begin(service, (action + " " + method + " " + server + Objects.toString(url.getRawPath(), "")).strip());
    }

    static Call program(List<String> command) {
        String name = command.get(0).substring(command.get(0).lastIndexOf('/') + 1);
        return begin(
                "program",
                command.size() > 1 && SUBCOMMANDS.contains(command.get(1)) ? name + " " + command.get(1) : name);
    }

    private static Call begin(String service, String description) {
        CallLog log = current;
        Call call = new Call(log, service, description);
        if (log != null) {
            log.add(call);
        }
        return call;
    }

    /** A call that has begun. Its line is written when it ends. */
    public static final class Call {
        private final @Nullable CallLog log;
        private final String service;
        private final String description;
        private final Instant startedAt = Instant.now();
        private final long startedNanos = System.nanoTime();
        private volatile @Nullable Process process;

        private Call(@Nullable CallLog log, String service, String description) {
            this.log = log;
            this.service = service;
            this.description = description;
        }

        public void answered(int status, @Nullable String requestId) {
            end(Integer.toString(status), requestId);
        }

        /** Only the type of the failure is logged, because its message may quote a URL or a header. */
        public void failed(Throwable failure) {
            Throwable root = failure;
            while (root.getCause() != null) {
                root = root.getCause();
            }
            end("failed:" + root.getClass().getSimpleName(), null);
        }

        @SuppressWarnings("FutureReturnValueIgnored") // Nothing waits for a line of the log.
        void endsWith(Process started) {
            if (log != null) {
                process = started;
                started.onExit().thenRun(this::endAsItStands);
            }
        }

        private void endAsItStands() {
            Process program = process;
            end(program == null || program.isAlive() ? "unfinished" : "exit:" + program.exitValue(), null);
        }

        private void end(String status, @Nullable String requestId) {
            if (log != null) {
                String id = requestId != null && requestId.matches("[\\w=+/-]{1,128}") ? requestId : "-";
                long millis = Duration.ofNanos(System.nanoTime() - startedNanos).toMillis();
                log.write(
                        this,
                        String.join(
                                " ",
                                TIME.format(startedAt),
                                service,
                                status,
                                millis + "ms",
                                id,
                                description.replaceAll("\\p{C}", "?")));
            }
        }
    }

    private synchronized void add(Call call) {
        running.add(call);
    }

    /** Each line is written at once and in one piece, so that a crash loses none and several processes can share the file. */
    private synchronized void write(Call call, String line) {
        if (running.remove(call) && !hasFailed) {
            try {
                out.write((line + "\n").getBytes(UTF_8));
            } catch (IOException e) {
                giveUp(e);
            }
        }
    }

    private synchronized void close() {
        try (out) {
            List.copyOf(running).forEach(Call::endAsItStands);
        } catch (IOException e) {
            giveUp(e);
        }
    }

    private void giveUp(IOException failure) {
        if (!hasFailed) {
            hasFailed = true;
            warn.accept("The log " + file + " is incomplete: " + IoFailures.describe(failure)
                    + ". The command itself is not affected.");
        }
    }
}
