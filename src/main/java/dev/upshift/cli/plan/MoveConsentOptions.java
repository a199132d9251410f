package dev.upshift.cli.plan;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The flags that accept a risk of moving pods. Each names the workload or pod that it applies to. */
final class MoveConsentOptions {
    @Option(
            names = "--allow-restart",
            paramLabel = "NAMESPACE/NAME",
            description =
                    "Restart this workload even if that deletes emptyDir data or violates a PodDisruptionBudget (PDB).")
    List<String> restarts = new ArrayList<>();

    @Option(
            names = "--allow-eviction",
            paramLabel = "NAMESPACE/NAME",
            description =
                    "When Upshift drains a node, evict this pod that has no controller, or evict this workload's pods and delete their emptyDir data.")
    List<String> evictions = new ArrayList<>();
}
