package dev.upshift.check.fit;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.RuleBook;
import dev.upshift.catalog.Subject;
import dev.upshift.check.Evidence;
import dev.upshift.check.NodeReplacement;
import dev.upshift.check.Rule;
import dev.upshift.check.Situation;
import dev.upshift.model.Finding;
import dev.upshift.model.Names;
import dev.upshift.model.Source;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.ec2.VcpuQuota;
import dev.upshift.model.kube.Node;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.policy.network.Headroom;
import dev.upshift.policy.network.SubnetRoom;
import dev.upshift.policy.network.Surge;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Checks IP addresses and vCPU quota for the surge nodes. Without them, EKS fails a node group update after 15 minutes.
 */
@AutoService(Explained.class)
public final class SurgeDoesNotFit implements Rule {
    public static final String ADDRESSES = SubnetRoom.SURGE;
    public static final String QUOTA = "surge-quota";
    private static final String OR_MINIMAL =
            " Or avoid launching extra nodes: plan with --minimal-surge %s, which uses EKS's MINIMAL update strategy, or with --strategy offline. A reservation would not help.";

    @Override
    public List<RuleBook.Entry> explanations() {
        return List.of(
                Subject.ROOM.rule(
                        ADDRESSES,
                        "A node group update first launches up to two nodes in each zone, and the VPC CNI allocates a pool of IP addresses for each. This is a blocker if a zone's subnets have too few addresses for those nodes or their pods, and a warning if only the warm pools do not fit.",
                        "Free up IP addresses in that zone, make the warm pool smaller, or use the MINIMAL update strategy."),
                Subject.ROOM.rule(
                        SubnetRoom.UNKNOWN,
                        "With custom networking or prefix delegation, the number of free IP addresses in a node's subnet does not show whether its pods can get addresses. The ENIConfigs, or the subnets' free /28 blocks, could not be read.",
                        "Grant the permission that the finding names."),
                Subject.ROOM.rule(
                        QUOTA,
                        "The extra nodes that a node group update launches would exceed the vCPU quota for"
                                + " their instance family and capacity type (On-Demand or Spot), counting running"
                                + " instances and reservations.",
                        "Request a quota increase, or use the MINIMAL update strategy."));
    }

    @Override
    public Set<Situation> waivedIn() {
        return Set.of(Situation.OUR_DRAIN, Situation.OFFLINE_ROLL);
    }

    @Override
    public Stream<Finding> beforeRoll(NodeReplacement roll, Evidence evidence) {
        Snapshot snapshot = evidence.snapshot();
        return evidence.groupOf(roll.nodes()).stream().flatMap(group -> {
            int surge = Surge.of(group, snapshot.capacity().subnets());
            int toLaunch = surge - launchedAlready(roll, evidence);
            return toLaunch <= 0
                    ? Stream.empty()
                    : Stream.concat(
                            new SubnetRoom(snapshot, group, evidence.nodesOf(roll.nodes()), evidence::podsOn)
                                    .beforeUpdate(toLaunch).stream(),
                            snapshot.capacity().quotas().stream()
                                    .flatMap(quota -> vcpus(group, toLaunch, surge, quota, snapshot).stream()));
        });
    }

    /** A failed update can leave its new nodes, which are then part of what is used. */
    private static int launchedAlready(NodeReplacement roll, Evidence evidence) {
        List<Node> nodes = evidence.nodesOf(roll.nodes());
        int fresh = (int) nodes.stream()
                .filter(node -> node.kubelet().isAtLeast(roll.to()))
                .count();
        return fresh == nodes.size() ? 0 : fresh;
    }

    private static Optional<Finding> vcpus(
            Nodegroup group, int toLaunch, int surge, VcpuQuota quota, Snapshot snapshot) {
        int wanted = Headroom.surgeVcpus(group, quota, snapshot) / surge * toLaunch;
        if (wanted == 0 || wanted <= quota.limit() - quota.used()) {
            return Optional.empty();
        }
        String code = quota.quotaClass().code(quota.market()).orElse("");
        return Optional.of(Finding.blocker(QUOTA)
                .about(group.ref())
                .from(Source.of(Source.Type.QUOTAS))
                .keyedBy(code)
                .saying(
                        "Updating node group %s launches up to %d more nodes, which need %d vCPUs. The account uses %d of the %d in its %s %s quota."
                                .formatted(
                                        group.name(),
                                        toLaunch,
                                        wanted,
                                        quota.used(),
                                        quota.limit(),
                                        Names.of(quota.market()),
                                        Names.of(quota.quotaClass())),
                        "Request an increase of EC2 quota %s to at least %d.".formatted(code, quota.used() + wanted)
                                + OR_MINIMAL.formatted(group.name())));
    }
}
