package dev.upshift.plan.planner.draft;

import dev.upshift.catalog.Catalog;
import dev.upshift.model.DefaultAddon;
import dev.upshift.model.Version;
import dev.upshift.model.aws.Cluster;
import dev.upshift.model.aws.FargateProfile;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.plan.Direction;
import dev.upshift.plan.Origin;
import dev.upshift.policy.CurrentRelease;
import dev.upshift.policy.addon.RunningKubeProxy;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Records the state of the cluster that a plan is bound to. */
final class PriorStates {
    private PriorStates() {}

    static Origin of(ClusterIndex index, Catalog catalog) {
        Snapshot snapshot = index.snapshot();
        Cluster cluster = snapshot.cluster();
        return new Origin(
                cluster.name(),
                cluster.arn(),
                cluster.createdAt(),
                snapshot.takenAt(),
                cluster.version(),
                index.groups().stream().map(group -> group(group, index)).toList(),
                snapshot.eks().fargateProfiles().stream()
                        .map(FargateProfile::name)
                        .sorted()
                        .toList(),
                index.nodes().stream().map(nodes -> kubelets(nodes, index)).toList(),
                index.addons().stream()
                        .map(addon -> new Origin.InstalledAddon(
                                addon.name(), addon.version(), addon.managed() != null, tooNew(addon, index)))
                        .toList(),
                index.addons().stream()
                        .flatMap(addon -> addon.builds().stream())
                        .toList(),
                new CurrentRelease(snapshot, catalog).release());
    }

    private static @Nullable Version tooNew(IndexedAddon addon, ClusterIndex index) {
        return index.direction() == Direction.DOWN && addon.is(DefaultAddon.KUBE_PROXY)
                ? RunningKubeProxy.aheadOf(
                                index.version().previous(), index.snapshot().kubernetes())
                        .orElse(null)
                : null;
    }

    private static Origin.Group group(Nodegroup group, ClusterIndex index) {
        return new Origin.Group(
                group.name(),
                group.version(),
                group.amiType(),
                group.scaling().min(),
                group.scaling().max(),
                index.surgeOf(group),
                group.updateConfig(),
                group.launchTemplate());
    }

    private static Origin.Kubelets kubelets(IndexedNodes nodes, ClusterIndex index) {
        List<Origin.Hazard> hazards = Optional.ofNullable(nodes.set().workload())
                .flatMap(index::workload)
                .map(workload -> Restart.of(workload, nodes.pods(), index).hazards())
                .orElse(List.of());
        return new Origin.Kubelets(nodes.set(), nodes.oldest(), nodes.newest(), hazards);
    }
}
