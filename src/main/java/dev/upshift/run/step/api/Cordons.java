package dev.upshift.run.step.api;

import dev.upshift.model.Words;
import dev.upshift.model.kube.Node;
import java.util.List;

/** Cordons nodes with Upshift's label, and uncordons only the nodes that have that label. */
public final class Cordons {
    private Cordons() {}

    /** Done once all these nodes are cordoned, by anyone. */
    public static StepState add(StepContext context, List<Node> nodes) {
        List<String> open =
                nodes.stream().filter(node -> !node.cordoned()).map(Node::name).toList();
        return open.isEmpty()
                ? StepState.DONE
                : context.toDo(
                        "Cordoning " + Words.some(open) + ".",
                        writers -> writers.kube().cordon(open, context.saved().id()));
    }

    /** Done once none of these nodes has a cordon of Upshift's. */
    public static StepState remove(StepContext context, List<Node> nodes) {
        List<String> marked = nodes.stream()
                .filter(node -> node.label(Node.CORDON_MARK).isPresent())
                .map(Node::name)
                .toList();
        return marked.isEmpty()
                ? StepState.DONE
                : context.toDo(
                        "Uncordoning " + Words.some(marked) + ".",
                        writers -> writers.kube().uncordon(marked));
    }
}
