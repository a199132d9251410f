package dev.upshift.run.step;

import dev.upshift.check.Phrases;
import dev.upshift.model.Problem;
import dev.upshift.model.Reason;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.NodeSets;
import dev.upshift.model.settings.Timeout;
import dev.upshift.plan.Action;
import dev.upshift.plan.Step;
import dev.upshift.run.journal.Event;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Waits for Karpenter, or for AWS under Auto Mode, to replace nodes. */
final class AwaitNodesHandler extends Decider {
    private final Action.AwaitNodes action;
    private final Patience patience;
    private final @Nullable DriftWatch karpenter;
    private @Nullable Problem failure;
    private int mostOldNodes;

    AwaitNodesHandler(Workbench bench, Step step, Action.AwaitNodes action) {
        super(bench, step);
        this.action = action;
        patience = bench.patience(Timeout.AUTO_MODE);
        String pool = action.nodes().name();
        karpenter = action.nodes().compute() == Compute.KARPENTER && pool != null
                ? new DriftWatch(bench, step, pool, action.to())
                : null;
    }

    @Override
    public StepState observe() {
        List<Node> old = NodeSets.of(bench.world().nodes(), List.of()).getOrDefault(action.nodes(), List.of()).stream()
                .filter(node -> bench.direction().fallsShort(node.kubelet(), action.to()))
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
        if (patience.hasRunOut()) {
            return fail(
                    new Problem(
                            Reason.STEP_FAILED,
                            "After %s, %s has not replaced all of %s: %s. %s"
                                    .formatted(
                                            patience,
                                            who,
                                            action.nodes(),
                                            Phrases.some(
                                                    old.stream().map(Node::name).toList()),
                                            reason)
                                    .strip(),
                            "Look for what holds them: the NodePool's disruption budgets, a PodDisruptionBudget, or a do-not-disrupt annotation. Then apply the plan again."));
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
