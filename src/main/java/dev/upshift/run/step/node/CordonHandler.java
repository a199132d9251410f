package dev.upshift.run.step.node;

import dev.upshift.model.Words;
import dev.upshift.model.kube.Node;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.Step;
import dev.upshift.run.step.api.AbstractHandler;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Cordons the nodes to be drained, or removes Upshift's cordons and labels. A cordon that was there before does not
 * have Upshift's label, and stays.
 */
public final class CordonHandler extends AbstractHandler {
    private final MigrationAction.SetCordon action;

    public CordonHandler(StepContext context, Step step, MigrationAction.SetCordon action) {
        super(context, step);
        this.action = action;
    }

    @Override
    public StepState observe() {
        List<Node> nodes = context.live().nodesOf(action.pool());
        if (action.cordoned()) {
            List<String> open = nodes.stream()
                    .filter(node -> !node.cordoned())
                    .map(Node::name)
                    .toList();
            return open.isEmpty()
                    ? StepState.DONE
                    : toDo(
                            "Cordoning " + Words.some(open) + ".",
                            () -> context.ports()
                                    .kube()
                                    .cordon(open, context.saved().id()));
        }
        for (Node node : nodes) {
            Optional<String> excluded = node.label(Node.DRAIN_MARK);
            if (excluded.isPresent()) {
                List<String> ours = Boolean.parseBoolean(excluded.get())
                        ? List.of(Node.DRAIN_MARK, Node.UNBALANCED_LABEL)
                        : List.of(Node.DRAIN_MARK);
                return toDo(
                        "Adding node " + node.name() + " back to load balancers.",
                        () -> context.workloads().relabel(node.name(), Map.of(), ours));
            }
        }
        List<String> marked = nodes.stream()
                .filter(node -> node.label(Node.CORDON_MARK).isPresent())
                .map(Node::name)
                .toList();
        return marked.isEmpty()
                ? StepState.DONE
                : toDo(
                        "Uncordoning " + Words.some(marked) + ".",
                        () -> context.ports().kube().uncordon(marked));
    }
}
