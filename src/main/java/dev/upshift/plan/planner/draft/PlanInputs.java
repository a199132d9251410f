package dev.upshift.plan.planner.draft;

import dev.upshift.model.settings.Settings;
import dev.upshift.plan.Consent;
import java.time.LocalDate;
import java.util.List;

/**
 * The user's inputs to planning: settings, explicit flags and options.
 *
 * @param today decides which ignores have expired
 */
public record PlanInputs(Settings settings, List<Consent> consents, LocalDate today, PlanOptions options) {}
