package dev.upshift.cli.plan;

import static java.util.Objects.requireNonNull;

import dev.upshift.app.PlanService;
import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.kube.Label;
import dev.upshift.plan.Consent;
import dev.upshift.plan.SavedPlan;
import dev.upshift.plan.planner.migration.LeaveFargateOptions;
import dev.upshift.plan.planner.migration.MoveDestination;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "leave-fargate",
        description = "Plan the move of a Fargate profile's workloads to EC2, and its deletion.",
        footer =
                "  upshift plan leave-fargate --cluster shop --fargate-profile batch \\%n    --to-nodegroup apps --save plan.json")
final class PlanLeaveFargateCommand extends PlanSubcommand {
    @Option(names = "--fargate-profile", paramLabel = "NAME", required = true, description = "The profile to leave.")
    private @Nullable String profile;

    @Option(
            names = "--to-nodegroup",
            paramLabel = "NAME",
            description = "The group that must have room. Without --pin, any group may take the pods.")
    private @Nullable String nodegroup;

    @Option(
            names = "--pin",
            paramLabel = "KEY=VALUE",
            arity = "0..1",
            fallbackValue = "",
            description = "Add a node selector: on this label of the group's, or with none on its name.")
    private @Nullable String pin;

    @Option(names = "--workload", paramLabel = "NAMESPACE/NAME", description = "Move only these, and keep the profile.")
    private List<String> workloads = new ArrayList<>();

    @Option(names = "--keep-profile", description = "Do not delete the profile.")
    private boolean keepsProfile;

    @Option(names = "--test-dns", description = "After CoreDNS has moved, have a test pod resolve a Service's name.")
    private boolean testsDns;

    @Option(names = "--undo", description = "Take the workloads back to the profile.")
    private boolean undoes;

    @Mixin
    private MoveConsentOptions consents;

    @Override
    Function<PlanService, SavedPlan> planner() {
        String name = requireNonNull(profile);
        if (undoes) {
            if (pin != null || testsDns) {
                throw new UpshiftException(
                        Reason.BAD_USAGE,
                        "--undo takes back whatever was done, so --pin and --test-dns have no effect.",
                        "Leave them out.");
            }
            return planning -> planning.returnToFargate(name, workloads);
        }
        if (nodegroup == null) {
            throw new UpshiftException(
                    Reason.BAD_USAGE, "No node group was named to take the pods.", "Add --to-nodegroup NAME.");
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
                    "Give --pin alone to pin by the group's name.",
                    e);
        }
    }

    @Override
    Stream<Consent> consents() {
        return consents.given();
    }
}
