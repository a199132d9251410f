package dev.upshift.check.fit;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.Subject;
import dev.upshift.check.Evidence;
import dev.upshift.check.NodeReplacement;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import dev.upshift.model.RuleId;
import dev.upshift.model.kube.Node;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.policy.network.ExtraNodes;
import dev.upshift.policy.network.Surge;
import java.util.List;
import java.util.stream.Stream;

/**
 * Checks IP addresses and vCPU quota for the surge nodes. Without them, EKS fails a node group update after 15 minutes.
 */
@AutoService(Explained.class)
public final class SurgeDoesNotFit extends Rule {

    public SurgeDoesNotFit() {
        super(
                waivedIn(Situation.OWN_DRAIN, Situation.EMPTY_NODEGROUP),
                Subject.ROOM.rule(
                        RuleId.SURGE_ADDRESSES,
                        "A node group update first launches up to two nodes in each zone, and the VPC CNI allocates a pool of IP addresses for each. This is a blocker if a zone's subnets have too few addresses for those nodes or their pods, and a warning if only the warm pools do not fit.",
                        "Free up IP addresses in that zone, make the warm pool smaller, or use the MINIMAL update strategy."),
                Subject.ROOM.rule(
                        RuleId.POD_ADDRESSES_UNKNOWN,
                        "With custom networking or prefix delegation, the number of free IP addresses in a node's subnet does not show whether its pods can get addresses. The ENIConfigs, or the subnets' free /28 blocks, could not be read.",
                        "Grant the permission that the finding names."),
                Subject.ROOM.rule(
                        RuleId.SURGE_QUOTA,
                        "The extra nodes that a node group update launches would exceed the vCPU quota for"
                                + " their instance family and capacity type (On-Demand or Spot), counting running"
                                + " instances and reservations.",
                        "Request a quota increase, or use the MINIMAL update strategy."));
    }

    @Override
    public Stream<Finding> beforeReplacement(NodeReplacement update, Evidence evidence) {
        Snapshot snapshot = evidence.snapshot();
        boolean reserved = update.situations().contains(Situation.SURGE_RESERVED);
        return evidence.groupOf(update.nodes()).stream().flatMap(group -> {
            int surge = update.situations().contains(Situation.MINIMAL_SURGE)
                    ? 0
                    : Surge.of(group, snapshot.capacity().subnets());
            ExtraNodes extra = new ExtraNodes(
                    group,
                    Math.max(0, surge - launchedAlready(update, evidence)),
                    update.canaryNodes(),
                    !update.isManual());
            if (extra.atPeak() == 0) {
                return Stream.empty();
            }
            return Stream.concat(
                    extra.addressShortages(evidence.subnetRoomOf(group)).stream(),
                    reserved ? Stream.empty() : extra.quotaShortages(snapshot).stream());
        });
    }

    /** A failed update can leave its new nodes, which are then part of what is used. */
    private static int launchedAlready(NodeReplacement update, Evidence evidence) {
        List<Node> nodes = evidence.nodesOf(update.nodes());
        int fresh = (int) nodes.stream()
                .filter(node -> node.kubelet().isAtLeast(update.to()))
                .count();
        return fresh == nodes.size() ? 0 : fresh;
    }
}
