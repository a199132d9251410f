package dev.upshift.cli.plan;

import static java.util.Objects.requireNonNull;

import dev.upshift.app.PlanService;
import dev.upshift.cli.support.SoakOption;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.kube.Label;
import dev.upshift.plan.SavedPlan;
import dev.upshift.plan.planner.migration.MoveDestination;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "retire-nodegroup",
        description = "Plan to drain and delete a managed node group.",
        footer = "  upshift plan retire-nodegroup --cluster shop --nodegroup old --save plan.json")
final class PlanRetireNodegroupCommand extends PlanSubcommand {
    @Option(names = "--nodegroup", paramLabel = "NAME", required = true, description = "The node group to retire.")
    private @Nullable String nodegroup;

    @Option(
            names = "--to-nodegroup",
            paramLabel = "NAME",
            description = "Change workloads that select the retired node group to select this node group instead.")
    private @Nullable String destination;

    @Option(
            names = "--pin",
            paramLabel = "KEY=VALUE",
            description = "Select the destination node group by this label instead of by name.")
    private @Nullable Label pin;

    @Mixin
    MoveConsentOptions consents;

    @Mixin
    private final SoakOption soak = new SoakOption();

    @Override
    Function<PlanService, SavedPlan> planner() {
        if (pin != null && destination == null) {
            throw UpshiftException.usage(
                    "--pin needs a destination node group that has the label.", "Add --to-nodegroup NAME.");
        }
        Duration duration = soak.read();
        return planning -> planning.retire(
                requireNonNull(nodegroup),
                destination == null ? null : new MoveDestination(destination, pin),
                duration);
    }
}
