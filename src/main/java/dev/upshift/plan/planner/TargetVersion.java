package dev.upshift.plan.planner;

import dev.upshift.catalog.Catalog;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.Words;
import dev.upshift.model.aws.ClusterVersion;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.plan.planner.draft.ClusterIndex;
import java.util.List;
import java.util.stream.Stream;

/** Refuses a target version that is not an upgrade, or that EKS does not offer. */
final class TargetVersion {
    private TargetVersion() {}

    static void check(ClusterIndex survey, Catalog catalog, KubeVersion to) {
        KubeVersion present = survey.version();
        String cluster = survey.snapshot().cluster().name();
        List<KubeVersion> ahead = offered(survey.snapshot(), catalog)
                .filter(version -> version.isAfter(present))
                .distinct()
                .sorted()
                .toList();
        String choices = ahead.isEmpty()
                ? "EKS offers nothing later than " + present + "."
                : "EKS offers " + Words.list(ahead) + ": name one with --to.";
        if (to.isBefore(present)) {
            throw refusal(
                    "%s is at %s, so %s would be a rollback, not an upgrade.".formatted(cluster, present, to),
                    choices + " To undo the last control plane upgrade, use 'upshift plan rollback'.");
        }
        if (to.isAfter(present) && !ahead.contains(to)) {
            throw refusal(
                    "EKS does not offer Kubernetes %s, so %s cannot be upgraded to it.".formatted(to, cluster),
                    choices);
        }
        boolean level = to.equals(present)
                && survey.nodes().stream().allMatch(nodes -> nodes.oldest().isAtLeast(to));
        if (level && survey.options().release() == null) {
            throw refusal(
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
                offerings.addonBuilds().stream().flatMap(build -> build.clusterVersions().stream()));
    }

    private static UpshiftException refusal(String message, String fix) {
        return new UpshiftException(Reason.BAD_TARGET_VERSION, message, fix);
    }
}
