package dev.upshift.cli.plan;

import static java.util.Objects.requireNonNull;

import dev.upshift.app.PlanService;
import dev.upshift.model.aws.AmiType;
import dev.upshift.model.kube.Label;
import dev.upshift.plan.Consent;
import dev.upshift.plan.SavedPlan;
import dev.upshift.plan.planner.migration.ReplacementOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "replace-nodegroup",
        description = "Plan a successor for a managed node group, and the retirement of the old one.",
        footer =
                "  upshift plan replace-nodegroup --cluster shop --nodegroup old \\%n    --instance-types m7i.large --save plan.json")
final class PlanReplaceNodegroupCommand extends PlanSubcommand {
    @Option(names = "--nodegroup", paramLabel = "NAME", required = true, description = "The group to replace.")
    private @Nullable String nodegroup;

    @Option(
            names = "--name",
            paramLabel = "NAME",
            description = "The successor's name, if not one such as OLD-al2023 or OLD-next.")
    private @Nullable String name;

    @Option(
            names = "--ami-type",
            paramLabel = "TYPE",
            description = "Its AMI type. Amazon Linux 2 gives way to AL2023 by default.")
    private @Nullable AmiType amiType;

    @Option(names = "--instance-types", paramLabel = "TYPE", split = ",", description = "Its instance types.")
    private List<String> instanceTypes = new ArrayList<>();

    @Option(
            names = "--launch-template-version",
            paramLabel = "N",
            description = "Another version of the old group's launch template.")
    private @Nullable Long templateVersion;

    @Option(
            names = "--pin",
            paramLabel = "KEY=VALUE",
            description = "Repin workloads that name the old group to this label of its own.")
    private @Nullable Label pin;

    @Mixin
    private MoveConsentOptions consents;

    @Override
    Function<PlanService, SavedPlan> planner() {
        return planning -> planning.replace(
                requireNonNull(nodegroup), new ReplacementOptions(name, amiType, instanceTypes, templateVersion, pin));
    }

    @Override
    Stream<Consent> consents() {
        return consents.given();
    }
}
