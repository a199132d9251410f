package dev.upshift.cli.plan;

import dev.upshift.plan.planner.draft.PlanOptions;
import java.util.Set;
import java.util.TreeSet;
import picocli.CommandLine.Option;

/** The flags about the extra instances of a node group update. */
final class SurgeOptions {
    @Option(
            names = "--minimal-surge",
            paramLabel = "NAME",
            description =
                    "Update this node group without extra instances: each node is terminated before its replacement launches.")
    private Set<String> minimalSurge = new TreeSet<>();

    @Option(
            names = "--reserve-surge",
            paramLabel = "NAME",
            description =
                    "Create Capacity Reservations for this node group's extra instances before each update, and cancel them afterwards.")
    private Set<String> reserveSurge = new TreeSet<>();

    PlanOptions with(PlanOptions.TestNodes testNodes, Set<String> replace) {
        return new PlanOptions(minimalSurge, reserveSurge, testNodes, replace);
    }
}
