package dev.upshift.run;

import dev.upshift.catalog.Catalog;
import dev.upshift.model.settings.RunSettings;
import dev.upshift.plan.Plan;
import dev.upshift.plan.SavedPlan;
import dev.upshift.port.HealthPort;
import dev.upshift.port.Ports;
import java.nio.file.Path;
import java.time.LocalDate;

/**
 * The inputs of one run of a plan.
 *
 * @param planFile backups go beside it
 * @param settings the plan's own, with any that were given since laid over them
 */
public record Run(
        SavedPlan saved,
        Path planFile,
        RunSettings settings,
        Ports ports,
        HealthPort probes,
        Catalog catalog,
        LocalDate today) {

    public Plan plan() {
        return saved.plan();
    }
}
