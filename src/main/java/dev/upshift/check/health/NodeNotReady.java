package dev.upshift.check.health;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.Subject;
import dev.upshift.check.ControlPlaneMove;
import dev.upshift.check.Evidence;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import dev.upshift.model.RuleId;
import dev.upshift.plan.Goal;
import java.util.List;
import java.util.stream.Stream;

/** Finds nodes that are not Ready. This does not block a node group update, which often fixes them. */
@AutoService(Explained.class)
public final class NodeNotReady extends Rule {

    public NodeNotReady() {
        super(
                waivedIn(Situation.NO_NODES),
                Subject.HEALTH.rule(
                        RuleId.NODE_NOT_READY,
                        "If a node is already NotReady, Upshift cannot tell whether a change broke it. Its pods also count as unavailable in their PDBs.",
                        "Fix or replace the node."));
    }

    @Override
    public boolean findsCauses() {
        return true;
    }

    @Override
    public Stream<Finding> beforeUpgrade(ControlPlaneMove move, Evidence evidence) {
        return afterwards(List.of(), evidence);
    }

    @Override
    public Stream<Finding> afterwards(List<Goal> goals, Evidence evidence) {
        return evidence.nodeSets().values().stream()
                .flatMap(List::stream)
                .filter(node -> !node.ready())
                .map(node -> Finding.blocker(RuleId.NODE_NOT_READY)
                        .about(node.ref())
                        .mayPass()
                        .saying(
                                "Node " + node.name() + " is not Ready.",
                                "Read its conditions with 'kubectl describe node', then fix or replace it."));
    }
}
