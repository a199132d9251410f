package dev.upshift.app;

import static java.util.Objects.requireNonNullElse;

import dev.upshift.model.Finding;
import dev.upshift.model.Findings;
import dev.upshift.model.LeftBehind;
import dev.upshift.model.UpshiftException;
import dev.upshift.plan.Plan;
import dev.upshift.plan.PlanFile;
import dev.upshift.plan.SavedPlan;
import dev.upshift.port.Clock;
import dev.upshift.port.Ports;
import dev.upshift.run.Executor;
import dev.upshift.run.Outcome;
import dev.upshift.run.Preview;
import dev.upshift.run.Run;
import dev.upshift.run.RunOptions;
import dev.upshift.run.journal.Journal;
import dev.upshift.run.journal.RunEvent;
import dev.upshift.run.lock.LeaseNotes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Previews and applies one plan through a connection. */
public final class ApplyService implements AutoCloseable {
    private static final Path NO_FILE = Path.of("");

    private final HealthAdapter probes;
    private final Executor executor;
    private final DoctorService doctor;
    private final Connection connection;
    private final Run run;
    private final RunOptions options;

    /** The warnings of the {@link Preflight}, or null until that has run. Each is reported once. */
    private @Nullable List<Finding> warnings;

    public ApplyService(
            CommandContext context, SavedPlan saved, Path planFile, Connection connection, RunOptions options) {
        this(context, saved, planFile, connection, options, RestoreCommand.of(connection.target()));
    }

    /** @param restoreCommand what a user would type to undo this cluster's temporary changes */
    public ApplyService(
            CommandContext context,
            SavedPlan saved,
            Path planFile,
            Connection connection,
            RunOptions options,
            String restoreCommand) {
        this.connection = connection;
        probes = new HealthAdapter(connection);
        doctor = new DoctorService(context, connection);
        this.options = options;
        run = context.runOf(saved, planFile, connection, probes);
        executor =
                new Executor(run, connection.isSandbox() ? atLeastDefaultIntervals(options) : options, restoreCommand);
    }

    /**
     * Undoes a cluster's temporary changes without a plan file. A plan with no steps stands in for the unfinished one, under
     * its digest, so that a request which is sent again has the same token.
     */
    public static ApplyService abandoning(
            CommandContext context, Connection connection, RunOptions options, String restoreCommand) {
        Ports ports = connection.ports();
        Plan empty = Plan.empty(
                connection.target(), ports.eks().cluster(), ports.clock().now());
        RunOptions.Supersede only = options.supersede();
        SavedPlan saved = LeaseNotes.read(ports)
                .unfinished()
                .filter(plan -> only == null || only.matches(plan))
                .map(plan -> new SavedPlan(plan.digest(), empty))
                .orElseGet(() -> PlanFile.seal(empty));
        return new ApplyService(
                context, saved, NO_FILE, connection, options.with(RunOptions.Extent.ABANDON), restoreCommand);
    }

    public Plan plan() {
        return run.plan();
    }

    /** As {@link Executor#leftBehind}. */
    public Optional<LeftBehind> leftBehind() {
        return executor.leftBehind();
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

    /** @param askGates whatever would stop the run is then among the findings, and is not thrown */
    public Preview preview(boolean askGates) {
        return preview(askGates, sentence -> {});
    }

    /** @param progress gets a sentence before each check that takes long */
    public Preview preview(boolean askGates, Consumer<String> progress) {
        Preview preview = executor.preview(askGates);
        connection.requireToolsFor(preview.steps(), run.settings());
        // Nothing may block abandoning a plan.
        List<Finding> found = options.abandons()
                ? List.of()
                : new Preflight(run, connection, progress).findings(preview, executor.previewedNote());
        if (!askGates) {
            Findings.requireNoBlockers(
                    found,
                    "A step of the plan would fail, so this run has changed nothing.",
                    "Do what each finding says, then run the same command again.");
        }
        warnings = found;
        return preview.with(found);
    }

    public Outcome apply(Consumer<RunEvent> listener, BooleanSupplier stopRequested) {
        if (warnings == null && connection.permissions().isPresent()) {
            preview(false);
        }
        Consumer<RunEvent> listeners = journal().andThen(listener);
        if (warnings != null && !warnings.isEmpty()) {
            listeners.accept(
                    RunEvent.warning(run.ports().clock().now(), run.saved().id(), warnings));
            warnings = List.of();
        }
        try {
            return skipToNextWindow(executor.apply(listeners, stopRequested));
        } catch (UpshiftException e) {
            throw doctor.explained(e);
        }
    }

    @Override
    public void close() {
        probes.close();
    }

    /** A full disk must not keep a cluster down, so a run that only restores goes on without its journal. */
    private Consumer<RunEvent> journal() {
        if (run.planFile().equals(NO_FILE)) {
            return event -> {};
        }
        Journal journal = new Journal(run.planFile());
        return options.abandons() ? journal::tryToAccept : journal;
    }

    /** A sandbox's clock stands still between commands, so its next window would never open. */
    private Outcome skipToNextWindow(Outcome outcome) {
        Instant opens = outcome.nextWindow();
        if (opens == null || !connection.isSandbox()) {
            return outcome;
        }
        Clock clock = run.ports().clock();
        if (opens.isAfter(clock.now())) {
            clock.sleep(Duration.between(clock.now(), opens));
        }
        return outcome.adding("The sandbox's clock has moved on, so you can run apply again now.");
    }

    /** A sandbox's hours pass at once, so polling it more often than usual would only make it slower. */
    private static RunOptions atLeastDefaultIntervals(RunOptions options) {
        return new RunOptions(
                options.extent(),
                options.until(),
                options.deadline(),
                options.supersede(),
                Collections.max(List.of(options.pollInterval(), RunOptions.DEFAULT_POLL_INTERVAL)),
                Collections.max(List.of(options.lockDuration(), RunOptions.DEFAULT_LOCK_DURATION)),
                options.holder(),
                options.ignoresWindows());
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
