package dev.upshift.cli.plan;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The flag that lets a node group update override PodDisruptionBudgets. */
final class ForceNodegroupOption {
    @Option(
            names = "--force-nodegroup",
            paramLabel = "NAME",
            description =
                    "Force the update of this node group: EKS deletes its pods even if a PodDisruptionBudget (PDB) forbids it.")
    List<String> forcedGroups = new ArrayList<>();
}
