package dev.upshift.run.step.node;

import dev.upshift.model.Words;
import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.kube.Node;
import dev.upshift.model.snapshot.BeforeUpgrade;
import dev.upshift.plan.Direction;
import dev.upshift.plan.Origin;
import dev.upshift.plan.Plan;
import dev.upshift.policy.UpdateCordons;
import dev.upshift.run.step.api.Cordons;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import java.util.List;
import java.util.Map;

/**
 * In a rollback, lifts the cordons that failed node group updates left. It marks them as the plan's own first, so that a
 * run that is killed halfway still knows which they are.
 */
public record CordonsLeft(StepContext context) {
    /** @return whether it made a change, which is the one change of this turn */
    public boolean lift() {
        if (context.direction() != Direction.DOWN) {
            return false;
        }
        List<Node> cordoned =
                context.live().nodes().stream().filter(Node::cordoned).toList();
        for (Origin.Group group : context.plan().origin().nodegroups()) {
            if (cordoned.stream().anyMatch(node -> node.isIn(group.name())) && mark(group.name())) {
                return true;
            }
        }
        List<Node> ours = cordoned.stream()
                .filter(node -> context.saved().id().equals(node.labels().get(Node.CORDON_MARK)))
                .toList();
        if (Cordons.remove(context, ours) instanceof StepState.ToDo uncordon) {
            uncordon.change().run();
            return true;
        }
        return false;
    }

    private boolean mark(String group) {
        Plan plan = context.plan();
        Update failed = context.live().history().of(UpdateSubject.nodegroup(group)).stream()
                .filter(update -> update.type() == Update.Type.VERSION_UPDATE
                        && !plan.to().equals(update.params().version())
                        && !update.createdAt().isAfter(plan.origin().observedAt()))
                .reduce((earlier, later) -> later)
                .filter(Update::hasFailed)
                .orElse(null);
        if (failed == null) {
            return false;
        }
        UpdateCordons cordons = new UpdateCordons(context.live().nodesOfGroup(group), failed.createdAt(), plan.to());
        List<String> before =
                context.live().beforeUpgrade().map(BeforeUpgrade::cordonedNodes).orElse(List.of());
        List<String> left = cordons.left(before).stream().map(Node::name).toList();
        if (left.isEmpty()) {
            return false;
        }
        List<String> labels = cordons.labelIsFromEks() ? List.of(Node.UNBALANCED_LABEL) : List.of();
        context.change(
                "Taking over the cordons that the failed update of node group %s left on %s."
                        .formatted(group, Words.some(left)),
                writers -> left.forEach(node -> writers.kube()
                        .relabel(node, Map.of(Node.CORDON_MARK, context.saved().id()), labels)));
        return true;
    }
}
