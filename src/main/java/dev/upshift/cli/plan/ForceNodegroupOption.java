package dev.upshift.cli.plan;

import dev.upshift.plan.Consent;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** The flag that lets a node group update override PodDisruptionBudgets. */
final class ForceNodegroupOption {
    @Option(
            names = "--force-nodegroup",
            paramLabel = "NAME",
            description =
                    "Force the update of this node group: EKS deletes its pods even if a PodDisruptionBudget (PDB) forbids it.")
    private List<String> forcedGroups = new ArrayList<>();

    Stream<Consent> given() {
        return PlanSubcommand.named(Consent.Kind.FORCE_NODEGROUP, forcedGroups);
    }
}
