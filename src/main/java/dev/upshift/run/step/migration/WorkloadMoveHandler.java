package dev.upshift.run.step.migration;

import dev.upshift.model.Finding;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Problem;
import dev.upshift.model.Reason;
import dev.upshift.model.Words;
import dev.upshift.model.kube.PlacementPatch;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.PodTemplateOwner;
import dev.upshift.model.kube.Workload;
import dev.upshift.model.settings.Timeout;
import dev.upshift.plan.MigrationAction;
import dev.upshift.policy.scheduling.FargateProfiles;
import dev.upshift.run.lock.RecordedChange;
import dev.upshift.run.step.api.ActionHandler;
import dev.upshift.run.step.api.PodMessages;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import dev.upshift.run.step.api.WaitTimer;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Edits a pod template, follows the rollout and checks the traffic. At the first failure, it reverts the edit. */
public final class WorkloadMoveHandler extends ActionHandler<MigrationAction.MoveWorkload> {
    private final ObjectRef ref = action.workload();
    private final WaitTimer toRollOut = context.timer(Timeout.ROLLOUT);
    private final WaitTimer toServe = context.timer(Timeout.TRAFFIC);
    private final Traffic traffic = new Traffic(context);
    private boolean editedNow;
    private @Nullable Problem failure;

    public WorkloadMoveHandler(StepContext context, MigrationAction.MoveWorkload action) {
        super(context, action);
    }

    /** Creates a handler that reverts a move, after a later step has found that the move failed. */
    static WorkloadMoveHandler reverting(StepContext context, MigrationAction.MoveWorkload action, Problem found) {
        WorkloadMoveHandler handler = new WorkloadMoveHandler(context, action);
        handler.failure = new Problem(
                found.reason(),
                found.message() + " As a result, moving " + action.workload() + " has failed.",
                found.fix());
        return handler;
    }

    @Override
    public StepState observe() {
        PodTemplateOwner subject = context.live().templated(ref).orElse(null);
        if (subject == null) {
            return StepState.DONE;
        }
        if (failure != null) {
            return revert(subject, failure);
        }
        if (!action.siting().holdsFor(subject.template())) {
            // An earlier run may have been killed while it reverted this move.
            return action.handedOff() || editedNow
                    ? overwritten()
                    : deleteStuckPods(context, ref, action.siting())
                            .orElseGet(() -> new StepState.ToDo(() -> edit(subject)));
        }
        if (!(subject instanceof Workload workload) || (context.hasPassed() && !editedNow)) {
            return StepState.DONE;
        }
        return follow(workload);
    }

    private void edit(PodTemplateOwner subject) {
        traffic.begin();
        context.change(
                "Moving " + subject.ref() + ", to run " + action.siting() + ".",
                writers -> writers.kube().setPlacement(ref, action.siting()));
        editedNow = true;
    }

    private StepState overwritten() {
        return new StepState.Failed(
                "The pod template of " + ref
                        + " no longer has the edit, because something has redeployed the workload.",
                "Make the edit in the manifest or chart that deploys the workload. Then apply the plan again.");
    }

    private StepState follow(Workload workload) {
        traffic.begin();
        List<Pod> pods = context.live().podsOf(ref);
        PlacementPatch.Platform platform = action.siting().platform();
        FargateProfiles fargate = new FargateProfiles(List.of(), context.live().nodes());
        List<Pod> misplaced = pods.stream()
                .filter(pod -> pod.isServing() && action.siting().holdsFor(pod.spec()))
                .filter(pod ->
                        platform != null && fargate.isOnFargate(pod) != (platform == PlacementPatch.Platform.FARGATE))
                .toList();
        if (!misplaced.isEmpty()) {
            return fail(
                    workload,
                    "its new pods are not " + action.siting() + ": " + PodMessages.names(misplaced),
                    List.of());
        }
        Optional<String> unfinished = unfinished(workload, pods, action.siting());
        if (unfinished.isEmpty()) {
            return checkTraffic(workload, pods);
        }
        boolean gaveUp = workload.rollout().state() == Workload.RolloutState.DEADLINE_EXCEEDED;
        if (gaveUp || toRollOut.hasRunOut()) {
            return fail(
                    workload,
                    "its rollout did not finish "
                            + (gaveUp ? "within its progressDeadlineSeconds" : "within " + toRollOut) + ". "
                            + unfinished.get(),
                    List.of());
        }
        return new StepState.Running(ref + " is rolling out. " + unfinished.get() + ".");
    }

    /** Kubernetes reports a rollout as finished while old pods are still terminating. */
    private static Optional<String> unfinished(Workload workload, List<Pod> pods, PlacementPatch placement) {
        List<Pod> unready = pods.stream().filter(Pod::isUnready).toList();
        List<Pod> old =
                pods.stream().filter(pod -> !placement.holdsFor(pod.spec())).toList();
        if (!unready.isEmpty()) {
            return Optional.of("Not Ready: " + PodMessages.troubles(unready));
        }
        if (!old.isEmpty()) {
            return Optional.of("Old pods that have not terminated yet: " + PodMessages.troubles(old));
        }
        return workload.rollout().state() == Workload.RolloutState.FINISHED
                ? Optional.empty()
                : Optional.of("Its controller has not finished the rollout");
    }

    private StepState checkTraffic(Workload workload, List<Pod> pods) {
        List<Finding> findings =
                traffic.judge(ref, pods.stream().filter(Pod::isServing).toList());
        List<Finding> blockers = findings.stream().filter(Finding::blocks).toList();
        if (blockers.isEmpty()) {
            return new StepState.Due(() -> {
                context.pass(findings);
                editedNow = false;
            });
        }
        return blockers.stream().allMatch(Finding::mayPass) && !toServe.hasRunOut()
                ? new StepState.Running("Waiting for traffic: " + Words.first(blockers))
                : fail(workload, "its traffic checks failed", blockers);
    }

    private StepState fail(Workload workload, String why, List<Finding> findings) {
        String message = "Moving " + ref + " failed: " + why + ".";
        if (action.handedOff()) {
            return new StepState.Failed(
                    message, "Revert the edit where you made it, or fix the cause and apply the plan again.", findings);
        }
        failure = new Problem(
                Reason.STEP_FAILED, message, "Fix the cause, then apply the plan again to retry the move.", findings);
        toRollOut.reset();
        return revert(workload, failure);
    }

    private StepState revert(PodTemplateOwner subject, Problem cause) {
        PlacementPatch back = action.siting().opposite();
        if (action.siting().holdsFor(subject.template())) {
            return context.due(
                    "Moving " + ref + " back.", writers -> writers.kube().setPlacement(ref, back));
        }
        Optional<StepState> deletion = deleteStuckPods(context, ref, action.siting());
        if (deletion.isPresent()) {
            return deletion.get();
        }
        // A repinned workload's old nodes are cordoned, so it has only the old pods that it never lost.
        Optional<String> unfinished =
                unfinished((Workload) subject, context.live().podsOf(ref), back);
        if (unfinished.isPresent() && !toRollOut.hasRunOut()) {
            return new StepState.Running(ref + " is rolling back. " + unfinished.get() + ".");
        }
        String outcome = unfinished
                .map(state -> " Its pod template has been reverted, but not all of its pods have been replaced. "
                        + state + ".")
                .orElse(" The move has been reverted.");
        return restoreRolloutStrategy()
                .orElse(new StepState.Failed(
                        new Problem(cause.reason(), cause.message() + outcome, cause.fix(), cause.findings())));
    }

    /** A StatefulSet waits for a broken pod to turn Ready, even once its template has been put back. */
    public static Optional<StepState> deleteStuckPods(StepContext context, ObjectRef ref, PlacementPatch reverted) {
        if (!ref.is(ObjectKind.STATEFUL_SET)) {
            return Optional.empty();
        }
        List<ObjectRef> stuck = context.live().podsOf(ref).stream()
                .filter(pod -> pod.isUnready() && reverted.holdsFor(pod.spec()))
                .map(Pod::ref)
                .toList();
        return stuck.isEmpty()
                ? Optional.empty()
                : Optional.of(context.due(
                        "Deleting " + Words.some(stuck) + ", which did not become Ready.",
                        writers -> writers.kube().deletePods(stuck)));
    }

    private Optional<StepState> restoreRolloutStrategy() {
        for (RecordedChange temporary : context.note().brackets()) {
            if (temporary.restore() instanceof MigrationAction.SetPace own
                    && own.workload().equals(ref)) {
                return Optional.of(context.undoing(temporary, new RolloutStrategyHandler(context, own)));
            }
        }
        return Optional.empty();
    }
}
