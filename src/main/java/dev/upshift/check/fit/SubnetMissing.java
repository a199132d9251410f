package dev.upshift.check.fit;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.Subject;
import dev.upshift.check.Evidence;
import dev.upshift.check.NodeReplacement;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import dev.upshift.model.RuleId;
import java.util.stream.Stream;

/** Finds deleted subnets, which otherwise cause an error only when the next node is launched. */
@AutoService(Explained.class)
public final class SubnetMissing extends Rule {
    public SubnetMissing() {
        super(
                waivedIn(Situation.OWN_DRAIN),
                Subject.ROOM.rule(
                        RuleId.NODEGROUP_SUBNET_MISSING,
                        "The node group, or an ENIConfig that its nodes select, names a subnet that was deleted, so its update would fail.",
                        "Create a node group in existing subnets and retire this one, or correct the ENIConfig."));
    }

    @Override
    public Stream<Finding> beforeReplacement(NodeReplacement update, Evidence evidence) {
        return evidence.groupOf(update.nodes()).stream()
                .flatMap(group -> evidence.subnetRoomOf(group).missingSubnets(group.ref()).stream());
    }
}
