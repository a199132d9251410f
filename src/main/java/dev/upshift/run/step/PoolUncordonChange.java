package dev.upshift.run.step;

import dev.upshift.check.Phrases;
import dev.upshift.model.kube.Node;
import dev.upshift.plan.Step;
import java.util.List;

/** Uncordons the nodes of a NodePool that Upshift has cordoned. */
final class PoolUncordonChange extends Decider {
    private final String nodePool;

    PoolUncordonChange(Workbench bench, Step step, String nodePool) {
        super(bench, step);
        this.nodePool = nodePool;
    }

    @Override
    public StepState observe() {
        List<String> marked = bench.world().nodesOfPool(nodePool).stream()
                .filter(node -> node.label(Node.CORDON_MARK).isPresent())
                .map(Node::name)
                .toList();
        return marked.isEmpty()
                ? StepState.DONE
                : toDo(
                        "Uncordoning " + Phrases.some(marked) + ".",
                        () -> bench.ports().kube().uncordon(marked));
    }
}
