package dev.upshift.run.step.node;

import dev.upshift.model.Problem;
import dev.upshift.model.Reason;
import dev.upshift.model.Words;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.NodeSets;
import dev.upshift.model.settings.Timeout;
import dev.upshift.plan.Action;
import dev.upshift.plan.Step;
import dev.upshift.run.journal.Event;
import dev.upshift.run.step.api.AbstractHandler;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import dev.upshift.run.step.api.WaitTimer;
import dev.upshift.run.step.karpenter.DriftWatch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Waits for Karpenter, or for AWS under Auto Mode, to replace nodes. */
public final class AwaitNodesHandler extends AbstractHandler {
    private final Action.AwaitNodes action;
    private final WaitTimer timer;
    private final @Nullable DriftWatch karpenter;
    private @Nullable Problem failure;
    private int mostOldNodes;

    public AwaitNodesHandler(StepContext context, Step step, Action.AwaitNodes action) {
        super(context, step);
        this.action = action;
        timer = context.timer(Timeout.AUTO_MODE);
        String pool = action.nodes().name();
        karpenter = action.nodes().compute() == Compute.KARPENTER && pool != null
                ? new DriftWatch(context, step, pool, action.to())
                : null;
    }

    @Override
    public StepState observe() {
        List<Node> old = NodeSets.of(context.live().nodes(), List.of()).getOrDefault(action.nodes(), List.of()).stream()
                .filter(node -> context.direction().fallsShort(node.kubelet(), action.to()))
                .toList();
        if (old.isEmpty()) {
            return afterTidying(StepState.DONE);
        }
        if (failure != null) {
            return afterTidying(new StepState.Failed(failure));
        }
        DriftWatch.Next next = karpenter == null ? new DriftWatch.Wait("") : karpenter.look(old);
        if (next instanceof DriftWatch.Change change) {
            return due(change.work());
        }
        if (next instanceof DriftWatch.GiveUp giveUp) {
            return fail(giveUp.problem());
        }
        String reason = ((DriftWatch.Wait) next).reason();
        String who = action.nodes().compute() == Compute.KARPENTER ? "Karpenter" : "AWS";
        if (timer.hasRunOut()) {
            return fail(new Problem(
                    Reason.STEP_FAILED,
                    "After %s, %s has not replaced all of %s: %s. %s"
                            .formatted(
                                    timer,
                                    who,
                                    action.nodes(),
                                    Words.some(old.stream().map(Node::name).toList()),
                                    reason)
                            .strip(),
                    "Check what blocks these nodes: a NodePool disruption budget, a "
                            + "PodDisruptionBudget (PDB) or a do-not-disrupt annotation. Then apply the "
                            + "plan again."));
        }
        mostOldNodes = Math.max(mostOldNodes, old.size());
        return new StepState.Running(
                ("Waiting for " + who + " to replace the nodes. " + reason).strip(),
                null,
                new Event.Replaced(mostOldNodes - old.size(), mostOldNodes));
    }

    private StepState fail(Problem problem) {
        failure = problem;
        return afterTidying(new StepState.Failed(problem));
    }

    private StepState afterTidying(StepState end) {
        return karpenter == null ? end : karpenter.tidying().map(this::due).orElse(end);
    }
}
