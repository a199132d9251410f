package dev.upshift.app;

import static java.util.Objects.requireNonNullElse;

import dev.upshift.model.UpshiftException;
import dev.upshift.model.settings.RunSettings;
import dev.upshift.plan.SavedPlan;
import dev.upshift.port.Ports;
import dev.upshift.run.Executor;
import dev.upshift.run.Outcome;
import dev.upshift.run.Preview;
import dev.upshift.run.Run;
import dev.upshift.run.RunOptions;
import dev.upshift.run.journal.Event;
import dev.upshift.run.journal.Journal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** One plan, ready to be previewed and applied through a connection. */
public final class Applying implements AutoCloseable {
    private final Path planFile;
    private final LocalProbes probes;
    private final Executor executor;
    private final Diagnosing diagnosing;
    private final Connection connection;
    private final RunSettings settings;

    public Applying(Premises premises, SavedPlan saved, Path planFile, Connection connection, RunOptions options) {
        this.planFile = planFile;
        this.connection = connection;
        probes = new LocalProbes(connection.isSandbox());
        diagnosing = new Diagnosing(premises, connection);
        Ports ports = connection.ports();
        settings = premises.runSettingsFor(saved.plan());
        Run run = new Run(
                saved,
                planFile,
                settings,
                ports,
                probes,
                premises.catalog(),
                premises.today(connection.target(), ports.clock().now()));
        executor = new Executor(run, connection.isSandbox() ? unhurried(options) : options);
    }

    /** A name for this run in the lock: enough for a colleague to find it, and never the same twice. */
    public static String holderName() {
        String unique = UUID.randomUUID().toString().substring(0, 8);
        return "%s@%s/%d/%s"
                .formatted(
                        System.getProperty("user.name"),
                        hostName(),
                        ProcessHandle.current().pid(),
                        unique);
    }

    public Preview preview(boolean askGates) {
        Preview preview = executor.preview(askGates);
        connection.requireMeansFor(preview.steps(), settings);
        return preview;
    }

    public Outcome apply(Consumer<Event> listener, BooleanSupplier stopRequested) {
        try {
            return executor.apply(new Journal(planFile).andThen(listener), stopRequested);
        } catch (UpshiftException e) {
            throw diagnosing.explained(e);
        }
    }

    @Override
    public void close() {
        probes.close();
    }

    /** A sandbox's hours pass at once, so polling it more often than usual would only make it slower. */
    private static RunOptions unhurried(RunOptions options) {
        return new RunOptions(
                options.extent(),
                options.until(),
                options.deadline(),
                options.supersede(),
                Collections.max(List.of(options.pollInterval(), RunOptions.DEFAULT_POLL_INTERVAL)),
                Collections.max(List.of(options.lockDuration(), RunOptions.DEFAULT_LOCK_DURATION)),
                options.holder());
    }

    /** Without asking DNS, which can take seconds to say no. */
    private static String hostName() {
        try {
            return Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
        } catch (IOException notLinux) {
            return requireNonNullElse(System.getenv("HOSTNAME"), "unknown-host");
        }
    }
}
