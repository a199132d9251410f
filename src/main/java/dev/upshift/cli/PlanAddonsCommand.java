package dev.upshift.cli;

import dev.upshift.app.Planning;
import dev.upshift.plan.Consent;
import dev.upshift.plan.SavedPlan;
import java.util.function.Function;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

@Command(
        name = "addons",
        description = "Plan updates of the add-ons alone, and the adoption of self-managed ones.",
        footer = "  upshift plan addons --cluster shop --save plan.json")
final class PlanAddonsCommand extends PlanSubcommand {
    @Override
    Function<Planning, SavedPlan> planner() {
        return planning -> planning.addons();
    }

    @Override
    Stream<Consent> consents() {
        return Stream.empty();
    }
}
