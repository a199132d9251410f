package dev.upshift.run.step.canary;

import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Words;
import dev.upshift.model.kube.Label;
import dev.upshift.model.kube.PlacementPatch;
import dev.upshift.model.kube.Workload;
import dev.upshift.model.settings.Timeout;
import dev.upshift.plan.CanaryAction;
import dev.upshift.plan.DrainTarget;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.trial.NodeTrial;
import dev.upshift.run.step.api.ActionHandler;
import dev.upshift.run.step.api.Handler;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import dev.upshift.run.step.api.Taints;
import dev.upshift.run.step.api.WaitTimer;
import dev.upshift.run.step.migration.WorkloadMoveHandler;
import dev.upshift.run.step.node.CordonHandler;
import dev.upshift.run.step.node.PodReturn;
import java.util.List;
import java.util.Optional;

/**
 * Ends the trial of a move. Unless the soak has passed, it reverts the edits of pod templates, moves the pods back, and deletes the replacement node group.
 * It needs only its action, so it also runs without a plan.
 */
public final class MoveTrialHandler extends ActionHandler<CanaryAction.SetMoveTrial> {
    private final WaitTimer toRollBack = context.timer(Timeout.ROLLOUT);
    private final Handler uncordon = uncordoning(action.nodegroup());
    private final Handler moveBack = action.replacement() == null
            ? new PodReturn(context, action)
            : CanaryRemovalHandler.ofReplacement(context, action.replacement(), action.losses());

    public MoveTrialHandler(StepContext context, CanaryAction.SetMoveTrial action) {
        super(context, action);
    }

    @Override
    public StepState observe() {
        if (action.begins()) {
            return StepState.DONE;
        }
        Optional<NodeTrial> own = NodeTrial.around(context.step().id(), context.plan());
        if (own.filter(trial -> context.run().of(trial.promotion()).hasPassed()).isPresent()) {
            return StepState.DONE;
        }
        boolean isSuperseded = own.isEmpty() && context.note().unfinished().isPresent();
        boolean canUndo = context.remainingNodegroup(action.nodegroup()).isPresent();
        StepState state = canUndo && !isSuperseded ? undo() : keep();
        // Nothing on the cluster shows that a trial is open, so this must never look like a change that was left
        // unrecorded.
        return state instanceof StepState.ToDo toDo ? new StepState.Due(toDo.change()) : state;
    }

    /** The pods stay where they are, so what an interrupted undo has done to their nodes must go. */
    private StepState keep() {
        String replacement = action.replacement();
        return replacement == null
                ? Taints.removeAll(context)
                : uncordoning(replacement).observe();
    }

    private StepState undo() {
        if (uncordon.observe() instanceof StepState.ToDo first) {
            return first;
        }
        return action.repins().stream()
                .flatMap(repin -> revert(repin).stream())
                .findFirst()
                .or(this::refusePinnedSince)
                .orElseGet(this::awaitPods);
    }

    /** The workloads get their own rollout strategies back next, which must not happen in the middle of a rollout. */
    private StepState awaitPods() {
        StepState state = moveBack.observe();
        if (!(state instanceof StepState.Done)) {
            return state;
        }
        List<ObjectRef> rolling = action.repins().stream()
                .filter(repin -> !repin.workload().is(ObjectKind.CRON_JOB)
                        && context.live().podsOf(repin.workload()).stream()
                                .anyMatch(pod -> pod.isActive() && repin.edit().holdsFor(pod.spec())))
                .map(CanaryAction.SetMoveTrial.Repin::workload)
                .toList();
        if (rolling.isEmpty()) {
            return state;
        }
        return toRollBack.hasRunOut()
                ? new StepState.Failed(
                        "After " + toRollBack + ", not all pods of " + Words.some(rolling) + " have moved back.",
                        "Find out why the rollout is stuck, then run the same command again.")
                : new StepState.Running("Waiting for " + Words.some(rolling) + " to roll back.");
    }

    private Optional<StepState> revert(CanaryAction.SetMoveTrial.Repin repin) {
        ObjectRef workload = repin.workload();
        return context.live()
                .templated(workload)
                .flatMap(subject -> repin.edit().holdsFor(subject.template())
                        ? Optional.of(context.due(
                                "Moving " + workload + " back.",
                                writers -> writers.kube()
                                        .setPlacement(workload, repin.edit().opposite())))
                        : WorkloadMoveHandler.deleteStuckPods(context, workload, repin.edit()));
    }

    /** Such a workload would have no node once the replacement is deleted. */
    private Optional<StepState> refusePinnedSince() {
        String replacement = action.replacement();
        if (replacement == null) {
            return Optional.empty();
        }
        List<ObjectRef> pinned = context.live().workloads().values().stream()
                .filter(workload -> workload.kind() != Workload.Kind.DAEMON_SET
                        && workload.replicas().desired() > 0
                        && PlacementPatch.asksFor(workload.template(), Label.ofNodegroup(replacement)))
                .map(Workload::ref)
                .sorted()
                .toList();
        return pinned.isEmpty() || context.live().nodesOfGroup(replacement).isEmpty()
                ? Optional.empty()
                : Optional.of(new StepState.Failed(
                        "Node group %s was not deleted, because someone else has pinned %s to it."
                                .formatted(replacement, Words.some(pinned)),
                        "Remove that node selector or affinity, then run the same command again."));
    }

    private Handler uncordoning(String nodegroup) {
        return new CordonHandler(context, new MigrationAction.SetCordon(new DrainTarget.Managed(nodegroup), false));
    }
}
