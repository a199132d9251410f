package dev.upshift.app;

import dev.upshift.catalog.Catalog;
import dev.upshift.model.Findings;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Target;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.settings.Strategy;
import dev.upshift.plan.PlanFile;
import dev.upshift.plan.SavedPlan;
import dev.upshift.process.ScratchFolder;
import dev.upshift.run.ClusterStatus;
import dev.upshift.run.Outcome;
import dev.upshift.run.RunOptions;
import dev.upshift.run.journal.RunEvent;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.Scenario;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs a whole upgrade on the built-in demo cluster, with the real planner, validator and executor. It leaves no files.
 */
public final class Demo implements AutoCloseable {
    public static final KubeVersion TARGET = new KubeVersion(1, 36);

    private final CommandContext context;
    private final ScratchFolder folder = new ScratchFolder();
    private final Connection connection;

    public Demo(Catalog catalog, @Nullable LocalDate asOf) {
        // The user's own settings would name groups that the shop lacks, and hooks that are meant for real clusters.
        context = new CommandContext(catalog, Settings.DEFAULTS, asOf);

        connection = new Connection(
                new Target.SandboxDir("(built in)"),
                Sandbox.of(Scenario.DEMO.spec()).ports(),
                () -> {});
    }

    public ClusterStatus status() {
        return ClusterStatus.of(
                connection.observer().present(), connection.ports(), RestoreCommand.of(connection.target()));
    }

    public Instant now() {
        return connection.ports().clock().now();
    }

    public SavedPlan plan() {
        PlanFile.write(
                planFile(),
                new PlanService(context, connection.observer().snapshot(), List.of())
                        .upgrade(TARGET, Strategy.LOCKSTEP));
        return PlanFile.read(planFile());
    }

    public Outcome apply(SavedPlan saved, Consumer<RunEvent> listener) {
        RunOptions options = RunOptions.of(RunOptions.Extent.ALL_STAGES, "demo");
        try (ApplyService applying = new ApplyService(context, saved, planFile(), connection, options)) {
            return applying.apply(listener, () -> false);
        }
    }

    public Findings verify(SavedPlan saved) {
        return new VerifyService(context, saved, null)
                .verify(connection.observer().present());
    }

    @Override
    public void close() {
        folder.close();
    }

    private Path planFile() {
        return folder.resolve("plan.json");
    }
}
