package dev.upshift.run.step.api;

import dev.upshift.catalog.Catalog;
import dev.upshift.model.Finding;
import dev.upshift.model.settings.RunSettings;
import dev.upshift.port.HealthPort;
import dev.upshift.run.health.UserChecks;
import java.time.LocalDate;
import java.util.List;

/** The inputs of verification, besides the cluster itself. */
public record Inspection(RunSettings settings, HealthPort probes, UserChecks checks, Catalog catalog, LocalDate today) {
    public List<Finding> withIgnores(List<Finding> findings) {
        return settings.applyIgnores(findings, today);
    }
}
