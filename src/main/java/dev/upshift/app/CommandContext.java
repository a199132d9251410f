package dev.upshift.app;

import dev.upshift.catalog.Catalog;
import dev.upshift.check.Evidence;
import dev.upshift.model.Finding;
import dev.upshift.model.Target;
import dev.upshift.model.settings.RunSettings;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.plan.Plan;
import dev.upshift.plan.SavedPlan;
import dev.upshift.port.HealthPort;
import dev.upshift.port.Ports;
import dev.upshift.run.Run;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The inputs that all commands share: the catalog, the settings and the {@code --as-of} date.
 *
 * @param asOf fixes the date for the support calendar and for ignores
 */
public record CommandContext(
        Catalog catalog, Settings settings, @Nullable LocalDate asOf) {

    public LocalDate today() {
        return asOf != null ? asOf : LocalDate.now(ZoneOffset.UTC);
    }

    /** A sandbox has a calendar of its own. A saved snapshot of a real cluster is judged by today's date. */
    public LocalDate today(Target target, Instant clusterTime) {
        return asOf == null && target instanceof Target.SandboxDir
                ? LocalDate.ofInstant(clusterTime, ZoneOffset.UTC)
                : today();
    }

    public LocalDate today(Snapshot snapshot) {
        return today(snapshot.target(), snapshot.takenAt());
    }

    /** The plan's own settings, with the present ones laid over them. */
    public RunSettings runSettingsFor(Plan plan) {
        return plan.settings().overlaidWith(settings.run());
    }

    /** The input of the rules, where there is no plan. */
    Evidence evidenceOf(Snapshot snapshot) {
        return new Evidence(snapshot, catalog, today(snapshot), null);
    }

    /** Applies the ignores of the settings. */
    List<Finding> applyIgnores(List<Finding> findings, Snapshot snapshot) {
        return settings.run().applyIgnores(findings, today(snapshot));
    }

    Run runOf(SavedPlan saved, Path planFile, Connection connection, HealthPort probes) {
        Ports ports = connection.ports();
        LocalDate today = today(connection.target(), ports.clock().now());
        return new Run(saved, planFile, runSettingsFor(saved.plan()), ports, probes, catalog, today);
    }
}
