package dev.upshift.app;

import static java.util.Objects.requireNonNullElse;

import dev.upshift.app.access.PermissionCheck;
import dev.upshift.model.Finding;
import dev.upshift.model.Problem;
import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.plan.SavedPlan;
import dev.upshift.plan.Step;
import dev.upshift.port.Ports;
import dev.upshift.run.Executor;
import dev.upshift.run.Outcome;
import dev.upshift.run.Preview;
import dev.upshift.run.Run;
import dev.upshift.run.RunOptions;
import dev.upshift.run.journal.Event;
import dev.upshift.run.journal.Journal;
import dev.upshift.run.lock.Note;
import dev.upshift.run.lock.PlanInHand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One plan, ready to be previewed and applied through a connection. */
public final class Applying implements AutoCloseable {
    private final Path planFile;
    private final LocalProbes probes;
    private final Executor executor;
    private final Diagnosing diagnosing;
    private final Connection connection;
    private final Run run;
    private final RunOptions options;

    /** Missing until the permissions have been tested. Each warning is told once. */
    private @Nullable List<Finding> permissionWarnings;

    public Applying(Premises premises, SavedPlan saved, Path planFile, Connection connection, RunOptions options) {
        this.planFile = planFile;
        this.connection = connection;
        probes = new LocalProbes(connection.isSandbox());
        diagnosing = new Diagnosing(premises, connection);
        Ports ports = connection.ports();
        this.options = options;
        run = new Run(
                saved,
                planFile,
                premises.runSettingsFor(saved.plan()),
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

    /** @param askGates whatever would stop the run is then among the findings, and is not thrown */
    public Preview preview(boolean askGates) {
        Preview preview = executor.preview(askGates);
        connection.requireMeansFor(preview.steps(), run.settings());
        List<Finding> permissions = testPermissions(preview);
        List<Finding> denials = permissions.stream().filter(Finding::blocks).toList();
        if (!askGates && !denials.isEmpty()) {
            throw new UpshiftException(new Problem(
                    Reason.BLOCKED,
                    "This identity lacks permissions that the plan needs, so this run has changed nothing.",
                    "Grant them, then run the same command again.",
                    denials));
        }
        permissionWarnings = permissions;
        return preview.with(permissions);
    }

    /**
     * A plan that has not begun is tested to its end. Once it has, a denial in a later stage must not hold back the
     * stage in hand, and nothing holds back giving the plan up.
     */
    private List<Finding> testPermissions(Preview preview) {
        PermissionCheck check = connection.permissions().orElse(null);
        if (check == null || options.extent() == RunOptions.Extent.ABANDON) {
            return List.of();
        }
        boolean begun = run.ports()
                .lease()
                .read()
                .flatMap(lease -> Note.parse(lease.content().note()).progressOf(run.saved()))
                .filter(PlanInHand::begun)
                .isPresent();
        Stream<Step> later = run.plan().steps().stream()
                .filter(step -> !begun
                        && !preview.stagesDone().contains(step.stage())
                        && !preview.stages().contains(step.stage()));
        List<Step> steps = Stream.concat(preview.steps().stream(), later).toList();
        return run.settings().applyIgnores(check.beforeApplying(run.plan(), steps), run.today());
    }

    public Outcome apply(Consumer<Event> listener, BooleanSupplier stopRequested) {
        if (permissionWarnings == null && connection.permissions().isPresent()) {
            preview(false);
        }
        Consumer<Event> told = new Journal(planFile).andThen(listener);
        if (permissionWarnings != null && !permissionWarnings.isEmpty()) {
            told.accept(Event.warning(run.ports().clock().now(), run.saved().id(), permissionWarnings));
            permissionWarnings = List.of();
        }
        try {
            return executor.apply(told, stopRequested);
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
