package dev.upshift.cli.plan;

import dev.upshift.app.PlanService;
import dev.upshift.plan.SavedPlan;
import java.util.function.Function;
import picocli.CommandLine.Command;

@Command(
        name = "addons",
        description = "Plan only add-on updates, and the adoption of self-managed add-ons as EKS add-ons.",
        footer = "  upshift plan addons --cluster shop --save plan.json")
final class PlanAddonsCommand extends PlanSubcommand {
    @Override
    Function<PlanService, SavedPlan> planner() {
        return PlanService::addons;
    }
}
