package dev.upshift.cli.plan;

import static java.util.Objects.requireNonNull;

import dev.upshift.app.PlanService;
import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.kube.Label;
import dev.upshift.plan.Consent;
import dev.upshift.plan.SavedPlan;
import dev.upshift.plan.planner.migration.MoveDestination;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "retire-nodegroup",
        description = "Plan the drain and the deletion of a managed node group.",
        footer = "  upshift plan retire-nodegroup --cluster shop --nodegroup old --save plan.json")
final class PlanRetireNodegroupCommand extends PlanSubcommand {
    @Option(names = "--nodegroup", paramLabel = "NAME", required = true, description = "The group to retire.")
    private @Nullable String nodegroup;

    @Option(
            names = "--to-nodegroup",
            paramLabel = "NAME",
            description = "Repin the workloads that are pinned to it to this group.")
    private @Nullable String destination;

    @Option(
            names = "--pin",
            paramLabel = "KEY=VALUE",
            description = "Repin them by this label of that group's, and not by its name.")
    private @Nullable Label pin;

    @Mixin
    private MoveConsentOptions consents;

    @Override
    Function<PlanService, SavedPlan> planner() {
        if (pin != null && destination == null) {
            throw new UpshiftException(
                    Reason.BAD_USAGE, "--pin needs to know whose label it is.", "Add --to-nodegroup NAME.");
        }
        return planning -> planning.retire(
                requireNonNull(nodegroup), destination == null ? null : new MoveDestination(destination, pin));
    }

    @Override
    Stream<Consent> consents() {
        return consents.given();
    }
}
