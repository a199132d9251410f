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
import dev.upshift.policy.network.SubnetRoom;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Finds deleted subnets, which otherwise cause an error only when the next node is launched. */
@AutoService(Explained.class)
public final class SubnetMissing implements Rule {
    @Override
    public List<RuleBook.Entry> explanations() {
        return List.of(Subject.ROOM.rule(
                SubnetRoom.SUBNET_MISSING,
                "The node group, or an ENIConfig that its nodes select, names a subnet that was deleted, so its update would fail.",
                "Create a node group in existing subnets and retire this one, or correct the ENIConfig."));
    }

    @Override
    public Set<Situation> waivedIn() {
        return Set.of(Situation.OUR_DRAIN);
    }

    @Override
    public Stream<Finding> beforeRoll(NodeReplacement roll, Evidence evidence) {
        return evidence
                .groupOf(roll.nodes())
                .flatMap(group -> new SubnetRoom(
                                evidence.snapshot(), group, evidence.nodesOf(roll.nodes()), evidence::podsOn)
                        .missingSubnets(group.ref()))
                .stream();
    }
}
