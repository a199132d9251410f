package dev.upshift.cli.plan;

import static java.util.Objects.requireNonNull;

import dev.upshift.app.PlanService;
import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.kube.Label;
import dev.upshift.plan.SavedPlan;
import dev.upshift.plan.planner.migration.LeaveFargateOptions;
import dev.upshift.plan.planner.migration.MoveDestination;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "leave-fargate",
        description = "Plan to move a Fargate profile's workloads to EC2, and then delete the profile.",
        footer =
                "  upshift plan leave-fargate --cluster shop --fargate-profile batch \\%n    --to-nodegroup apps --save plan.json")
final class PlanLeaveFargateCommand extends PlanSubcommand {
    @Option(names = "--fargate-profile", paramLabel = "NAME", required = true, description = "The profile to leave.")
    private @Nullable String profile;

    @Option(
            names = "--to-nodegroup",
            paramLabel = "NAME",
            description =
                    "The node group that must have capacity for the pods. Without --pin, they may be scheduled on any node group.")
    private @Nullable String nodegroup;

    @Option(
            names = "--pin",
            paramLabel = "KEY=VALUE",
            arity = "0..1",
            fallbackValue = "",
            description =
                    "Add a nodeSelector for this label of the node group. Without a value, select the node group by name.")
    private @Nullable String pin;

    @Option(
            names = "--workload",
            paramLabel = "NAMESPACE/NAME",
            description = "Move only these workloads, and keep the profile.")
    private List<String> workloads = new ArrayList<>();

    @Option(names = "--keep-profile", description = "Do not delete the profile.")
    private boolean keepsProfile;

    @Option(
            names = "--test-dns",
            description = "After CoreDNS has moved, check that a test pod can resolve a Service name.")
    private boolean testsDns;

    @Option(names = "--undo", description = "Move the workloads back to the Fargate profile.")
    private boolean undoes;

    @Mixin
    MoveConsentOptions consents;

    @Override
    Function<PlanService, SavedPlan> planner() {
        String name = requireNonNull(profile);
        if (undoes) {
            if (pin != null || testsDns) {
                throw UpshiftException.usage(
                        "--undo reverses the earlier move, so --pin and --test-dns have no effect.", "Leave them out.");
            }
            return planning -> planning.returnToFargate(name, workloads);
        }
        if (nodegroup == null) {
            throw UpshiftException.usage(
                    "No node group was named as the destination for the pods.", "Add --to-nodegroup NAME.");
        }
        LeaveFargateOptions exit = new LeaveFargateOptions(
                name, new MoveDestination(nodegroup, label()), pin != null, workloads, keepsProfile, testsDns);
        return planning -> planning.leaveFargate(exit);
    }

    private @Nullable Label label() {
        try {
            return pin == null || pin.isEmpty() ? null : Label.parse(pin);
        } catch (IllegalArgumentException e) {
            throw new UpshiftException(
                    Reason.BAD_USAGE,
                    "In --pin, " + e.getMessage() + ".",
                    "Give --pin alone to pin by the node group's name.",
                    e);
        }
    }
}
