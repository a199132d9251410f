package dev.upshift.cli.plan;

import dev.upshift.plan.Consent;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags that accept a risk of changing nodes or the control plane. Each names the object that it applies to. */
final class ConsentOptions {
    @Option(
            names = "--force-nodegroup",
            paramLabel = "NAME",
            description =
                    "Force the update of this node group: EKS deletes its pods even if a PodDisruptionBudget (PDB) forbids it.")
    private List<String> forcedGroups = new ArrayList<>();

    @Option(
            names = "--force-insights",
            paramLabel = "VERSION",
            description = "Move the control plane to this version even if EKS cluster insights report errors.")
    private List<String> forcedHops = new ArrayList<>();

    @Mixin
    private MoveConsentOptions moves;

    Stream<Consent> given() {
        return Stream.of(
                        PlanSubcommand.named(Consent.Kind.FORCE_NODEGROUP, forcedGroups),
                        PlanSubcommand.named(Consent.Kind.FORCE_INSIGHTS, forcedHops),
                        moves.given())
                .flatMap(Function.identity());
    }
}
