package dev.upshift.run.step;

import dev.upshift.check.Phrases;
import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Problem;
import dev.upshift.model.Reason;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.Siting;
import dev.upshift.model.kube.Templated;
import dev.upshift.model.kube.Workload;
import dev.upshift.model.settings.Timeout;
import dev.upshift.plan.Move;
import dev.upshift.plan.Step;
import dev.upshift.policy.FargateProfiles;
import dev.upshift.run.lock.OpenBracket;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Edits a pod template, follows the rollout and checks the traffic. At the first failure it takes the edit back. */
final class MoveHandler extends Decider {
    private final Move.MoveWorkload action;
    private final ObjectRef ref;
    private final Patience toRollOut;
    private final Patience toServe;
    private final Traffic traffic;
    private boolean editedNow;
    private @Nullable Problem failure;

    MoveHandler(Workbench bench, Step step, Move.MoveWorkload action) {
        super(bench, step);
        this.action = action;
        ref = action.workload();
        toRollOut = bench.patience(Timeout.ROLLOUT);
        toServe = bench.patience(Timeout.TRAFFIC);
        traffic = new Traffic(bench);
    }

    /** For a move that a later step has found at fault. */
    static MoveHandler takingBack(Workbench bench, Step step, Move.MoveWorkload action, Problem found) {
        MoveHandler handler = new MoveHandler(bench, step, action);
        handler.failure = new Problem(
                found.reason(), found.message() + " So moving " + action.workload() + " has failed.", found.fix());
        return handler;
    }

    @Override
    public StepState observe() {
        Templated subject = bench.world().templated(ref).orElse(null);
        if (subject == null) {
            return StepState.DONE;
        }
        if (failure != null) {
            return takeBack(subject, failure);
        }
        if (!action.siting().holdsFor(subject.template())) {
            return action.handedOff() || editedNow ? overwritten() : toDo(() -> edit(subject));
        }
        if (!(subject instanceof Workload workload) || (bench.hasPassed(step) && !editedNow)) {
            return StepState.DONE;
        }
        return follow(workload);
    }

    private void edit(Templated subject) {
        traffic.begin();
        bench.change(
                step,
                "Moving " + subject.ref() + ", to run " + action.siting() + ".",
                () -> bench.workloads().site(ref, action.siting()));
        editedNow = true;
    }

    private StepState overwritten() {
        return new StepState.Failed(
                "The pod template of " + ref + " has lost its edit: something has deployed it again.",
                "Make the edit in its source. Then apply the plan again.");
    }

    private StepState follow(Workload workload) {
        traffic.begin();
        List<Pod> pods = bench.world().podsOf(ref);
        Siting.Platform platform = action.siting().platform();
        FargateProfiles fargate = new FargateProfiles(List.of(), bench.world().nodes());
        List<Pod> astray = pods.stream()
                .filter(pod -> pod.isServing() && action.siting().holdsFor(pod.spec()))
                .filter(pod -> platform != null && fargate.isOnFargate(pod) != (platform == Siting.Platform.FARGATE))
                .toList();
        if (!astray.isEmpty()) {
            return fail(
                    workload, "its new pods are not " + action.siting() + ": " + Occupants.names(astray), List.of());
        }
        Optional<String> unfinished = unfinished(workload, pods, action.siting());
        if (unfinished.isEmpty()) {
            return checkTraffic(workload, pods);
        }
        boolean gaveUp = workload.rollout().state() == Workload.RolloutState.DEADLINE_EXCEEDED;
        if (gaveUp || toRollOut.hasRunOut()) {
            return fail(
                    workload,
                    "its rollout did not finish " + (gaveUp ? "by its own progress deadline" : "within " + toRollOut)
                            + ". " + unfinished.get(),
                    List.of());
        }
        return new StepState.Running(ref + " is rolling out. " + unfinished.get() + ".");
    }

    /** Kubernetes calls a rollout finished while old pods are still ending. */
    private static Optional<String> unfinished(Workload workload, List<Pod> pods, Siting siting) {
        List<Pod> unready =
                pods.stream().filter(pod -> pod.isActive() && !pod.ready()).toList();
        List<Pod> old =
                pods.stream().filter(pod -> !siting.holdsFor(pod.spec())).toList();
        if (!unready.isEmpty()) {
            return Optional.of("Not Ready: " + Occupants.troubles(unready));
        }
        if (!old.isEmpty()) {
            return Optional.of("Yet to go: " + Occupants.troubles(old));
        }
        return Optional.of("Its controller has not caught up")
                .filter(unused -> workload.rollout().state() != Workload.RolloutState.FINISHED);
    }

    private StepState checkTraffic(Workload workload, List<Pod> pods) {
        List<Finding> findings =
                traffic.judge(ref, pods.stream().filter(Pod::isServing).toList());
        List<Finding> blockers = findings.stream().filter(Finding::blocks).toList();
        if (blockers.isEmpty()) {
            return due(() -> {
                bench.pass(step);
                editedNow = false;
                bench.ledger().warn(step, findings);
            });
        }
        return blockers.stream().allMatch(Finding::mayPass) && !toServe.hasRunOut()
                ? new StepState.Running("Waiting for traffic: " + Phrases.first(blockers))
                : fail(workload, "its traffic is not as it should be", blockers);
    }

    private StepState fail(Workload workload, String why, List<Finding> findings) {
        String message = "Moving " + ref + " failed: " + why + ".";
        if (action.handedOff()) {
            return new StepState.Failed(new Problem(
                    Reason.STEP_FAILED,
                    message,
                    "Have its owner take the edit back, or mend the cause and apply the plan again.",
                    findings));
        }
        failure = new Problem(
                Reason.STEP_FAILED,
                message,
                "Mend the cause, then apply the plan again, which moves it anew.",
                findings);
        toRollOut.reset();
        return takeBack(workload, failure);
    }

    private StepState takeBack(Templated subject, Problem cause) {
        Siting back = action.siting().opposite();
        if (action.siting().holdsFor(subject.template())) {
            return due(() -> bench.change(
                    step, "Putting " + ref + " back.", () -> bench.workloads().site(ref, back)));
        }
        Workload workload = (Workload) subject;
        List<Pod> pods = bench.world().podsOf(ref);
        // A StatefulSet waits for a broken pod to turn Ready, even once its template has been put back.
        List<ObjectRef> stuck = pods.stream()
                .filter(pod -> workload.kind() == Workload.Kind.STATEFUL_SET
                        && pod.isActive()
                        && !pod.ready()
                        && !back.holdsFor(pod.spec()))
                .map(Pod::ref)
                .toList();
        if (!stuck.isEmpty()) {
            return due(() -> bench.change(
                    step,
                    "Deleting " + Phrases.some(stuck) + ", which never served.",
                    () -> bench.ports().kube().deletePods(stuck)));
        }
        // A repinned workload's old nodes are cordoned, so it has only the old pods that it never lost.
        Optional<String> unfinished = unfinished(workload, pods, back);
        if (unfinished.isPresent() && !toRollOut.hasRunOut()) {
            return new StepState.Running(ref + " is going back. " + unfinished.get() + ".");
        }
        String outcome = unfinished
                .map(state -> " Its template has been put back, but not all its pods. " + state + ".")
                .orElse(" It has been put back.");
        return restorePace()
                .orElse(new StepState.Failed(
                        new Problem(cause.reason(), cause.message() + outcome, cause.fix(), cause.findings())));
    }

    private Optional<StepState> restorePace() {
        for (OpenBracket bracket : bench.ledger().note().brackets()) {
            if (bracket.restore() instanceof Move.SetPace own && own.workload().equals(ref)) {
                PaceChange change = new PaceChange(bench, step, own);
                return Optional.of(due(
                        change.observe() instanceof StepState.Done
                                ? () -> bench.ledger().amend(note -> note.close(bracket))
                                : change::advance));
            }
        }
        return Optional.empty();
    }
}
