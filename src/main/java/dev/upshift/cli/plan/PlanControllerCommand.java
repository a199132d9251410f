package dev.upshift.cli.plan;

import static java.util.Objects.requireNonNull;

import dev.upshift.app.PlanService;
import dev.upshift.model.Version;
import dev.upshift.plan.SavedPlan;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "controller",
        description = "Plan the upgrade of Karpenter or of the AWS Load Balancer Controller.",
        footer = "  upshift plan controller --cluster shop --name karpenter --save plan.json")
final class PlanControllerCommand extends PlanSubcommand {
    @Option(
            names = "--name",
            paramLabel = "NAME",
            required = true,
            description = "karpenter or aws-load-balancer-controller.")
    private @Nullable String name;

    @Option(
            names = "--to",
            paramLabel = "VERSION",
            description =
                    "The application's version, such as 1.9.2, or 1.9 for its latest patch (default: the newest compatible version).")
    private @Nullable Version to;

    @Option(
            names = "--test-provisioning",
            description = "After the upgrade, check that Karpenter launches a node for a test pod, then remove both.")
    private boolean testsProvisioning;

    @Mixin
    UnpinOption unpin;

    @Override
    Function<PlanService, SavedPlan> planner() {
        return planning -> planning.controller(requireNonNull(name), to, testsProvisioning);
    }
}
