package dev.upshift.run;

import dev.upshift.model.controller.NodePool;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.plan.Action;
import dev.upshift.plan.ControllerChange;
import dev.upshift.plan.Gate;
import dev.upshift.plan.Step;
import dev.upshift.plan.StepId;
import dev.upshift.plan.TemporaryAction;
import dev.upshift.run.journal.RunEvent;
import dev.upshift.run.lock.RecordedChange;
import dev.upshift.run.step.api.StepState;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Stops Karpenter's drift at the next node while the applications are unhealthy. It puts the drift hold back under the record
 * that the NodePool's release step undoes, so that step and its gate decide when drift goes on, in this run or a later one.
 */
final class DriftBrake {
    private final Session session;
    private final StepGate gate;
    private final StepTracker tracker;
    private final List<Step> steps;
    private final Set<StepId> warnedOf = new HashSet<>();

    DriftBrake(Session session, StepGate gate, StepTracker tracker, List<Step> steps) {
        this.session = session;
        this.gate = gate;
        this.tracker = tracker;
        this.steps = steps;
    }

    /** @throws RunPaused if drift was held because a health check gives no answer, and nothing else is running */
    void applyIfUnhealthy() {
        HealthGate health = gate.health();
        List<Step> waits = running().stream()
                .filter(step -> step.action() instanceof Action.AwaitNodes && health.watches(step))
                .toList();
        if (health.hasDoubts()) {
            // The record is written first, and a crash or a failed request may have come before the NodePool was
            // changed.
            tracker.inState(StepState.Due.class).stream()
                    .filter(step -> step.gate() instanceof Gate.Drift && health.watches(step) && isRecorded(step))
                    .forEach(release -> poolOf(release).ifPresent(pool -> hold(release, pool)));
        }
        if (waits.isEmpty() || (health.damage().isEmpty() && !health.staysUnknown())) {
            return;
        }
        waits.forEach(this::stop);
        if (health.damage().isEmpty() && running().isEmpty()) {
            throw health.pause();
        }
    }

    private void stop(Step wait) {
        NodeSet nodes = ((Action.AwaitNodes) wait.action()).nodes();
        Step release = steps.stream()
                .filter(step -> step.gate().equals(new Gate.Drift(nodes)))
                .findFirst()
                .orElse(null);
        if (release == null) {
            warnOnce(wait, nodes);
            return;
        }
        Optional<NodePool> pool = poolOf(release);
        if (pool.isPresent() && !isRecorded(release)) {
            NodePool found = pool.get();
            TemporaryAction restore = new ControllerChange.SetDriftHold(found.name(), false, found.budgets());
            session.amend(
                    note -> note.open(new RecordedChange(session.planId(), release.id(), restore, holdOf(found))));
        }
        if (isRecorded(release)) {
            // This comes first, because a request that seems to fail may have been carried out.
            tracker.reopen(release, wait);
            gate.shut(release);
            pool.ifPresent(found -> hold(wait, found));
        }
    }

    private void hold(Step step, NodePool pool) {
        if (session.handlers().ofDriftHold(step, holdOf(pool)).observe() instanceof StepState.Changing next) {
            next.change().run();
        }
    }

    private void warnOnce(Step wait, NodeSet nodes) {
        if (warnedOf.add(wait.id())) {
            String advice = nodes.compute() == Compute.KARPENTER
                    ? "This plan may not hold the drift of NodePool " + nodes.name()
                            + ", so Karpenter goes on replacing its nodes. To stop it, add the disruption budget"
                            + " {nodes: \"0\", reasons: [Drifted]} where the NodePool is defined."
                    : "Upshift cannot stop AWS from replacing " + nodes + ".";
            session.recorder().ofStep(RunEvent.Type.WARNING, wait, advice + " Upshift keeps watching.");
        }
    }

    /** Empty if the NodePool is gone, or its drift is held already. */
    private Optional<NodePool> poolOf(Step release) {
        return session.live()
                .nodePool(((ControllerChange.SetDriftHold) release.action()).nodePool())
                .filter(pool -> !pool.isHeld());
    }

    private static ControllerChange.SetDriftHold holdOf(NodePool pool) {
        return new ControllerChange.SetDriftHold(pool.name(), true, pool.budgets());
    }

    private boolean isRecorded(Step release) {
        return session.closedBy(release.id()).isPresent();
    }

    private List<Step> running() {
        return tracker.inState(StepState.Running.class);
    }
}
