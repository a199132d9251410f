package dev.upshift.cli.plan;

import static java.util.Objects.requireNonNull;

import dev.upshift.app.PlanService;
import dev.upshift.cli.support.SoakOption;
import dev.upshift.model.aws.AmiType;
import dev.upshift.model.kube.Label;
import dev.upshift.plan.SavedPlan;
import dev.upshift.plan.planner.migration.ReplacementOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "replace-nodegroup",
        description = "Plan to create a replacement for a managed node group, then drain and delete the old one.",
        footer =
                "  upshift plan replace-nodegroup --cluster shop --nodegroup old \\%n    --instance-types m7i.large --save plan.json")
final class PlanReplaceNodegroupCommand extends PlanSubcommand {
    @Option(names = "--nodegroup", paramLabel = "NAME", required = true, description = "The node group to replace.")
    private @Nullable String nodegroup;

    @Option(
            names = "--name",
            paramLabel = "NAME",
            description = "The name of the replacement node group (default: a name such as OLD-al2023 or OLD-next).")
    private @Nullable String name;

    @Option(
            names = "--ami-type",
            paramLabel = "TYPE",
            description = "The replacement's AMI type. By default, AL2023 replaces Amazon Linux 2.")
    private @Nullable AmiType amiType;

    @Option(
            names = "--instance-types",
            paramLabel = "TYPE",
            split = ",",
            description = "The replacement's instance types.")
    private List<String> instanceTypes = new ArrayList<>();

    @Option(
            names = "--launch-template-version",
            paramLabel = "N",
            description = "Use this version of the old node group's launch template.")
    private @Nullable Long templateVersion;

    @Option(
            names = "--pin",
            paramLabel = "KEY=VALUE",
            description =
                    "Change workloads that select the old node group by name to select this label of the node group instead.")
    private @Nullable Label pin;

    @Mixin
    MoveConsentOptions consents;

    @Mixin
    private final SoakOption soak = new SoakOption();

    @Override
    Function<PlanService, SavedPlan> planner() {
        Duration duration = soak.read();
        return planning -> planning.replace(
                requireNonNull(nodegroup),
                new ReplacementOptions(name, amiType, instanceTypes, templateVersion, pin),
                duration);
    }
}
