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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Records the state of the cluster that a plan is bound to. */
final class PriorStates {
    private PriorStates() {}

    static Origin of(ClusterIndex survey, Catalog catalog) {
        Snapshot snapshot = survey.snapshot();
        Cluster cluster = snapshot.cluster();
        return new Origin(
                cluster.name(),
                cluster.arn(),
                cluster.createdAt(),
                snapshot.takenAt(),
                cluster.version(),
                survey.nodes().stream()
                        .flatMap(nodes -> Stream.ofNullable(nodes.group()))
                        .map(group -> group(group, survey))
                        .toList(),
                snapshot.eks().fargateProfiles().stream()
                        .map(FargateProfile::name)
                        .sorted()
                        .toList(),
                survey.nodes().stream().map(nodes -> kubelets(nodes, survey)).toList(),
                survey.addons().stream()
                        .map(addon -> new Origin.InstalledAddon(
                                addon.name(), addon.version(), addon.managed() != null, tooNew(addon, survey)))
                        .toList(),
                survey.addons().stream()
                        .flatMap(addon -> addon.builds().stream())
                        .toList(),
                new CurrentRelease(snapshot, catalog).release());
    }

    private static @Nullable Version tooNew(IndexedAddon addon, ClusterIndex survey) {
        return survey.direction() == Direction.DOWN && addon.is(DefaultAddon.KUBE_PROXY)
                ? RunningKubeProxy.aheadOf(
                                survey.version().previous(), survey.snapshot().kubernetes())
                        .orElse(null)
                : null;
    }

    private static Origin.Group group(Nodegroup group, ClusterIndex survey) {
        return new Origin.Group(
                group.name(),
                group.version(),
                group.amiType(),
                group.scaling().min(),
                group.scaling().max(),
                survey.surgeOf(group),
                group.updateConfig(),
                group.launchTemplate());
    }

    private static Origin.Kubelets kubelets(IndexedNodes nodes, ClusterIndex survey) {
        List<Origin.Hazard> hazards = Optional.ofNullable(nodes.set().workload())
                .flatMap(survey::workload)
                .map(workload -> Restart.of(workload, nodes.pods(), survey).hazards())
                .orElse(List.of());
        return new Origin.Kubelets(nodes.set(), nodes.oldest(), nodes.newest(), hazards);
    }
}
