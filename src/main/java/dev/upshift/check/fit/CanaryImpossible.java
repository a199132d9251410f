package dev.upshift.check.fit;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.Subject;
import dev.upshift.check.CheckRequest;
import dev.upshift.check.Evidence;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import dev.upshift.model.RuleId;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.policy.TemporaryNodegroup;
import java.util.stream.Stream;

/** Reports in {@code check} the canaries of the settings that planning would refuse. */
@AutoService(Explained.class)
public final class CanaryImpossible extends Rule {
    public CanaryImpossible() {
        super(
                Subject.ROOM.rule(
                        RuleId.CANARY_IMPOSSIBLE,
                        "A canary is a temporary copy of a managed node group. It cannot be made if the node group runs in a Capacity Block, if its name is taken, or if there is no room for Upshift's tag.",
                        "Remove the cause that the finding names, or set the node group's canary to 0 in the settings."),
                Subject.ROOM.rule(
                        RuleId.NODEGROUP_QUOTA,
                        "By default, a cluster may have 30 managed node groups, and a canary counts as one. Upshift does not read this quota.",
                        "Request a quota increase, unless you have one already."));
    }

    @Override
    public Stream<Finding> beforePlanning(CheckRequest request, Evidence evidence) {
        return evidence.snapshot().eks().nodegroups().stream()
                .filter(group -> request.canaryNodesOf(NodeSet.nodegroup(group.name()), evidence) > 0)
                .flatMap(group -> new TemporaryNodegroup(group, evidence.snapshot()).obstacles(group.name()));
    }
}
