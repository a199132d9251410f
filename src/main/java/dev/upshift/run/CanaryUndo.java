package dev.upshift.run;

import dev.upshift.model.Finding;
import dev.upshift.model.Problem;
import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.Words;
import dev.upshift.model.kube.Node;
import dev.upshift.model.settings.Timeout;
import dev.upshift.plan.Step;
import dev.upshift.plan.trial.CanaryTrial;
import dev.upshift.plan.trial.NodeTrial;
import dev.upshift.port.Clock;
import dev.upshift.run.health.UnhealthyException;
import dev.upshift.run.journal.EventRecorder;
import dev.upshift.run.journal.RunEvent;
import dev.upshift.run.lock.LeaseNote;
import dev.upshift.run.lock.PlanProgress;
import dev.upshift.run.lock.RecordedChange;
import dev.upshift.run.step.api.StepState;
import dev.upshift.run.step.api.WaitTimer;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Undoes a canary, or another {@link NodeTrial}, if the run fails while the old nodes are still there: it uncordons them, moves the pods back and deletes the node group that was created for the trial. The decision is saved on the Lease first, so a run that is killed is continued by the next.
 */
final class CanaryUndo {
    /** The Lease has to stay small. */
    private static final int MOST_EVIDENCE = 10;

    /** After any other failure, such as lost credentials or a lost lock, the cluster cannot be changed. */
    private static final Set<Reason> UNDONE_AFTER = Set.of(Reason.BLOCKED, Reason.STEP_FAILED, Reason.REQUEST_REFUSED);

    private final Session session;
    private final HealthGate health;
    private final RunWaits waits;
    private final Restorer restorer;
    private boolean hasEnded;

    interface Restorer {
        /** Empty once the selected changes are undone; otherwise why the run pauses. */
        Optional<Outcome> restore(Predicate<RecordedChange> which);
    }

    CanaryUndo(Session session, HealthGate health, RunWaits waits, Restorer restorer) {
        this.session = session;
        this.health = health;
        this.waits = waits;
        this.restorer = restorer;
    }

    /** The canary that has begun, and has not been accepted yet. */
    static Optional<NodeTrial> onTrial(Session session) {
        return begun(session).filter(trial -> !isPromoted(trial, session));
    }

    /** Runs the steps, unless an earlier run has left an undo unfinished. */
    Optional<Outcome> around(StepLoop steps) {
        if (session.note().undo().isEmpty()) {
            try {
                return steps.run();
            } catch (UpshiftException failure) {
                decideOn(failure, steps);
            }
        }
        return undo(session.note().undo().orElseThrow());
    }

    /** The step at which the trial that is being undone has failed. */
    Optional<Step> failedStep() {
        return session.note().undo().flatMap(undo -> session.run().plan().step(undo.step()));
    }

    /** For the write that releases the lock, so that a run that is killed before it does not make the next one start a new canary. */
    LeaseNote ended(LeaseNote note) {
        return hasEnded ? note.withUndo(null) : note;
    }

    private void decideOn(UpshiftException failure, StepLoop steps) {
        Problem problem = failure.problem();
        NodeTrial trial = Optional.of(problem.reason())
                .filter(UNDONE_AFTER::contains)
                .flatMap(unused -> begun(session))
                .filter(this::canBeUndone)
                .orElseThrow(() -> failure);
        List<Finding> evidence =
                problem.findings().stream().limit(MOST_EVIDENCE).toList();
        boolean damaged = failure instanceof UnhealthyException && !evidence.isEmpty();
        Step step = steps.currentStep()
                .filter(current -> trial.stepIds().contains(current.id()))
                .orElse(trial.first());
        String cause = damaged ? Words.first(problem.findings()) : problem.message();
        PlanProgress.Undo undo = new PlanProgress.Undo(
                trial.first().id(),
                step.id(),
                cause + waits.retrying(() -> newNodesOf(trial, cause)),
                damaged,
                evidence);
        waits.amend(note -> note.withoutSoak().withUndo(undo));
        session.recorder()
                .ofStep(
                        RunEvent.Type.UNHEALTHY,
                        step,
                        "Upshift is undoing the " + trial.title() + ". " + cause,
                        EventRecorder.Details.of(evidence));
    }

    /** The nodes are about to be deleted, and their logs can be found only by their names. */
    private String newNodesOf(NodeTrial trial, String cause) {
        List<String> nodes = trial instanceof CanaryTrial canary
                ? session.live().nodesOfGroup(canary.group().name()).stream()
                        .map(Node::name)
                        .toList()
                : List.of();
        return nodes.stream().allMatch(cause::contains) ? "" : " The canary ran on " + Words.some(nodes) + ".";
    }

    private boolean canBeUndone(NodeTrial trial) {
        return !isPromoted(trial, session)
                || waits.retrying(() ->
                        session.handlerOf(trial.update()).observe() instanceof StepState.ToDo toDo && !toDo.retry());
    }

    private Optional<Outcome> undo(PlanProgress.Undo undo) {
        NodeTrial trial = NodeTrial.around(undo.trial(), session.run().plan()).orElseThrow();
        String failed = "The " + trial.title() + " failed at step " + undo.step();
        waits.amend(note -> note.forget(trial.stepIds()));
        session.recorder().ofRun(RunEvent.Type.PROGRESS, trial.first().stage(), failed + ". Upshift is undoing it.");
        Optional<Outcome> paused;
        try {
            paused = restorer.restore(change -> trial.stepIds().contains(change.closeIn(session.planId())));
        } catch (UpshiftException stuck) {
            Problem problem = stuck.problem();
            String message =
                    failed + ", and Upshift has not finished undoing it. " + undo.cause() + " " + problem.message();
            List<Finding> findings = Stream.concat(problem.findings().stream(), undo.evidence().stream())
                    .toList();
            throw new UpshiftException(new Problem(problem.reason(), message, problem.fix(), findings), stuck);
        }
        if (paused.isPresent()) {
            return paused.map(outcome -> outcome.adding(failed + ". To finish undoing it, apply the plan again."));
        }
        String recovery = awaitRecovery(trial, undo.damaged());
        hasEnded = true;
        throw health.stop(
                String.join(" ", failed + ", and Upshift has undone it.", undo.cause(), trial.afterUndo(), recovery),
                undo.evidence());
    }

    /** Returns a sentence that says whether the applications have recovered. */
    private String awaitRecovery(NodeTrial trial, boolean damaged) {
        Clock clock = session.run().ports().clock();
        Instant start = clock.now();
        WaitTimer timer = new WaitTimer(clock, session.run().settings().timeout(Timeout.GATE));
        boolean hasSaidSo = false;
        while (true) {
            waits.amend(UnaryOperator.identity());
            Optional<List<Finding>> left = waits.retrying(() -> health.currentBlockers(trial.first(), start));
            if (left.filter(List::isEmpty).isPresent()) {
                return damaged ? "The applications have recovered." : "The applications are healthy.";
            }
            if (timer.hasRunOut()) {
                return "The applications have not recovered after " + timer + ", so the new nodes may not be the cause."
                        + left.map(findings -> " " + Words.first(findings)).orElse("");
            }
            if (!hasSaidSo) {
                session.recorder()
                        .ofRun(
                                RunEvent.Type.PROGRESS,
                                trial.first().stage(),
                                "Waiting up to " + timer + " for the applications to recover.");
                hasSaidSo = true;
            }
            waits.pause();
        }
    }

    private static Optional<NodeTrial> begun(Session session) {
        return NodeTrial.allOf(session.run().plan()).stream()
                .filter(trial -> session.closedBy(trial.last().id()).isPresent())
                .findFirst();
    }

    private static boolean isPromoted(NodeTrial trial, Session session) {
        return session.note()
                .progressOf(session.run().saved())
                .filter(progress -> progress.passed().contains(trial.promotion().id()))
                .isPresent();
    }
}
