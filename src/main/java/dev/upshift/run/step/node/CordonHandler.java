package dev.upshift.run.step.node;

import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.Node;
import dev.upshift.plan.MigrationAction;
import dev.upshift.run.step.api.ActionHandler;
import dev.upshift.run.step.api.Cordons;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Cordons the nodes to be drained, or removes Upshift's cordons and labels. A cordon that was there before does not
 * have Upshift's label, and stays.
 */
public final class CordonHandler extends ActionHandler<MigrationAction.SetCordon> {

    public CordonHandler(StepContext context, MigrationAction.SetCordon action) {
        super(context, action);
    }

    @Override
    public StepState observe() {
        List<Node> nodes = context.live().nodesOf(action.pool());
        if (action.cordoned()) {
            return Cordons.add(context, nodes);
        }
        for (Node node : nodes) {
            // The canary of a managed node group has a step of its own for this.
            if (node.compute() != Compute.MANAGED
                    && node.label(Node.CANARY_MARK).isPresent()) {
                return context.toDo(
                        "Removing the canary label from " + node.name() + ".",
                        writers -> writers.kube().setCanaryMark(node.name(), false));
            }
            Optional<String> excluded = node.label(Node.DRAIN_MARK);
            if (excluded.isPresent()) {
                List<String> ours = Boolean.parseBoolean(excluded.get())
                        ? List.of(Node.DRAIN_MARK, Node.UNBALANCED_LABEL)
                        : List.of(Node.DRAIN_MARK);
                return context.toDo(
                        "Adding node " + node.name() + " back to load balancers.",
                        writers -> writers.kube().relabel(node.name(), Map.of(), ours));
            }
        }
        return Cordons.remove(context, nodes);
    }
}
