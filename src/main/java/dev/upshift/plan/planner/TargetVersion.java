package dev.upshift.plan.planner;

import static dev.upshift.plan.planner.draft.PlanRefusals.badTarget;

import dev.upshift.catalog.Catalog;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Words;
import dev.upshift.model.aws.ClusterVersion;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.plan.planner.draft.ClusterIndex;
import java.util.List;
import java.util.stream.Stream;

/** Refuses a target version that is not an upgrade, or that EKS does not offer. */
final class TargetVersion {
    private TargetVersion() {}

    static void check(ClusterIndex index, Catalog catalog, KubeVersion to) {
        KubeVersion present = index.version();
        String cluster = index.snapshot().cluster().name();
        List<KubeVersion> ahead = offered(index.snapshot(), catalog)
                .filter(version -> version.isAfter(present))
                .distinct()
                .sorted()
                .toList();
        String choices = ahead.isEmpty()
                ? "EKS offers nothing later than " + present + "."
                : "EKS offers " + Words.list(ahead) + ": name one with --to.";
        if (to.isBefore(present)) {
            throw badTarget(
                    "%s is at %s, so %s would be a rollback, not an upgrade.".formatted(cluster, present, to),
                    choices + " To undo the last control plane upgrade, use 'upshift plan rollback'.");
        }
        if (to.isAfter(present) && !ahead.contains(to)) {
            throw badTarget(
                    "EKS does not offer Kubernetes %s, so %s cannot be upgraded to it.".formatted(to, cluster),
                    choices);
        }
        boolean upToDate = to.equals(present)
                && index.nodes().stream().allMatch(nodes -> nodes.oldest().isAtLeast(to));
        if (upToDate && index.options().release() == null) {
            throw badTarget(
                    "%s and all its nodes are at %s already, so there is nothing to upgrade.".formatted(cluster, to),
                    choices + " To update the add-ons alone, use 'upshift plan addons'.");
        }
    }

    /** If EKS's version list could not be read, the add-on versions still show versions that the catalog lacks. */
    private static Stream<KubeVersion> offered(Snapshot snapshot, Catalog catalog) {
        Snapshot.Offerings offerings = snapshot.offerings();
        if (!offerings.clusterVersions().isEmpty()) {
            return offerings.clusterVersions().stream().map(ClusterVersion::version);
        }
        return Stream.concat(
                catalog.calendar().versions().keySet().stream(),
                offerings.addonBuilds().stream().flatMap(offered -> offered.clusterVersions().stream()));
    }
}
