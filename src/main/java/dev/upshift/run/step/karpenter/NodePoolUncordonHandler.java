package dev.upshift.run.step.karpenter;

import dev.upshift.model.Words;
import dev.upshift.model.kube.Node;
import dev.upshift.plan.Step;
import dev.upshift.run.step.api.AbstractHandler;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import java.util.List;

/** Uncordons the nodes of a NodePool that Upshift has cordoned. */
public final class NodePoolUncordonHandler extends AbstractHandler {
    private final String nodePool;

    public NodePoolUncordonHandler(StepContext context, Step step, String nodePool) {
        super(context, step);
        this.nodePool = nodePool;
    }

    @Override
    public StepState observe() {
        List<String> marked = context.live().nodesOfPool(nodePool).stream()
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
