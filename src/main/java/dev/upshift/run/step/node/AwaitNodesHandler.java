package dev.upshift.run.step.node;

import dev.upshift.model.Words;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.NodeSets;
import dev.upshift.model.settings.Timeout;
import dev.upshift.plan.Action;
import dev.upshift.run.journal.RunEvent;
import dev.upshift.run.step.api.ActionHandler;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import dev.upshift.run.step.api.WaitTimer;
import dev.upshift.run.step.karpenter.DriftWatch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Waits for Karpenter, or for AWS under Auto Mode, to replace nodes. */
public final class AwaitNodesHandler extends ActionHandler<Action.AwaitNodes> {
    private final WaitTimer timer = context.timer(Timeout.AUTO_MODE);
    private final @Nullable DriftWatch karpenter;
    private @Nullable StepState failure;
    private int mostOldNodes;

    public AwaitNodesHandler(StepContext context, Action.AwaitNodes action) {
        super(context, action);
        String pool = action.nodes().name();
        karpenter = action.nodes().compute() == Compute.KARPENTER && pool != null
                ? new DriftWatch(context, pool, action.to())
                : null;
    }

    @Override
    public StepState observe() {
        List<Node> old = NodeSets.of(context.live().nodes(), List.of()).getOrDefault(action.nodes(), List.of()).stream()
                .filter(node -> context.direction().fallsShort(node.kubelet(), action.to()))
                .toList();
        if (old.isEmpty()) {
            return afterUncordoning(StepState.DONE);
        }
        if (failure != null) {
            return afterUncordoning(failure);
        }
        StepState watched = karpenter == null ? new StepState.Running("") : karpenter.observe(old);
        if (!(watched instanceof StepState.Running running)) {
            return watched instanceof StepState.Failed failed ? fail(failed) : watched;
        }
        String reason = running.detail();
        String who = action.nodes().compute() == Compute.KARPENTER ? "Karpenter" : "AWS";
        if (timer.hasRunOut()) {
            String names = Words.some(old.stream().map(Node::name).toList());
            String message = "After %s, %s has not replaced all of %s: %s. %s"
                    .formatted(timer, who, action.nodes(), names, reason);
            return fail(new StepState.Failed(
                    message.strip(),
                    "Check what blocks these nodes: a NodePool disruption budget, a "
                            + "PodDisruptionBudget (PDB) or a do-not-disrupt annotation. Then apply the "
                            + "plan again."));
        }
        mostOldNodes = Math.max(mostOldNodes, old.size());
        return new StepState.Running(
                ("Waiting for " + who + " to replace the nodes. " + reason).strip(),
                null,
                new RunEvent.Replaced(mostOldNodes - old.size(), mostOldNodes));
    }

    private StepState fail(StepState.Failed failed) {
        failure = failed;
        return afterUncordoning(failed);
    }

    private StepState afterUncordoning(StepState end) {
        return karpenter == null ? end : karpenter.uncordoning().orElse(end);
    }
}
