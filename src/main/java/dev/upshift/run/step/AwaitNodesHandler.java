package dev.upshift.run.step;

import dev.upshift.check.Phrases;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.NodeSets;
import dev.upshift.model.settings.Timeout;
import dev.upshift.plan.Action;
import dev.upshift.run.journal.Event;
import java.util.List;

final class AwaitNodesHandler implements Handler {
    private final Workbench bench;
    private final Action.AwaitNodes action;
    private final Patience patience;
    private int mostOldNodes;

    AwaitNodesHandler(Workbench bench, Action.AwaitNodes action) {
        this.bench = bench;
        this.action = action;
        patience = bench.patience(Timeout.AUTO_MODE);
    }

    @Override
    public StepState observe() {
        List<String> old =
                NodeSets.of(bench.world().nodes(), List.of()).getOrDefault(action.nodes(), List.of()).stream()
                        .filter(node -> bench.direction().fallsShort(node.kubelet(), action.to()))
                        .map(Node::name)
                        .toList();
        if (old.isEmpty()) {
            return StepState.DONE;
        }
        String who = action.nodes().compute() == Compute.KARPENTER ? "Karpenter" : "AWS";
        if (patience.hasRunOut()) {
            return new StepState.Failed(
                    "After %s, %s has not replaced all of %s: %s."
                            .formatted(patience, who, action.nodes(), Phrases.some(old)),
                    "Look for what holds them: the NodePool's disruption budgets, a PodDisruptionBudget, or a"
                            + " do-not-disrupt mark. Then apply the plan again.");
        }
        mostOldNodes = Math.max(mostOldNodes, old.size());
        return new StepState.Running(
                "Waiting for " + who + " to replace the nodes.",
                null,
                new Event.Replaced(mostOldNodes - old.size(), mostOldNodes));
    }

    @Override
    public void advance() {
        throw new IllegalStateException("Waiting for nodes makes no change");
    }
}
