package dev.upshift.run;

import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.settings.Hook;
import dev.upshift.model.settings.RunSettings;
import dev.upshift.plan.Action;
import dev.upshift.plan.ControllerChange;
import dev.upshift.plan.Leaving;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Schedule;
import dev.upshift.plan.StageId;
import dev.upshift.plan.Step;
import dev.upshift.plan.StepId;
import dev.upshift.plan.trial.CanaryTrial;
import dev.upshift.run.lock.RestoreTraits;
import dev.upshift.run.step.api.StepState;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Estimates how much time must be left for a step to start. That is more than its own estimate if it commits the run to
 * later steps.
 *
 * @param isDone work that is done takes no more time
 */
record StepDurations(Plan plan, RunSettings settings, Predicate<Step> isDone) {

    static StepDurations asPlanned(Plan plan, RunSettings settings) {
        return new StepDurations(plan, settings, step -> false);
    }

    /** Reads from the cluster which of the version changes are done. */
    static StepDurations of(Session session) {
        return new StepDurations(
                session.run().plan(),
                session.run().settings(),
                step -> step.action().aim().isPresent()
                        && session.handlerOf(step).observe() instanceof StepState.Done);
    }

    boolean startsOutage(Step step) {
        Action action = step.action();
        boolean isTestNode = action instanceof Action.SetInstanceType
                || (action instanceof Action.ScaleNodegroup scale && !scale.empties());
        return plan.openedBy(step).isPresent() && RestoreTraits.belongsToAnOutage(action) && !isTestNode;
    }

    /** For a step that starts an outage, that is the time until everything is restored. */
    Duration beforeDeadline(Step step) {
        if (step.leaving() == Leaving.AT_NO_COST) {
            return Duration.ZERO;
        }
        return startsOutage(step)
                ? timeFrom(step, endsOfOutage(step.stage()))
                : ofCanaryFrom(step).orElse(step.estimate());
    }

    /** A run that paused within a canary would leave pods on temporary nodes, with nobody watching them. */
    private Optional<Duration> ofCanaryFrom(Step step) {
        return step.gate().startsCanary()
                ? CanaryTrial.around(step.id(), plan).map(trial -> timeFrom(step, List.of(trial.last())))
                : Optional.empty();
    }

    /** Empty for a step that may run outside the maintenance windows. */
    Optional<Duration> inWindow(Step step) {
        if (startsOutage(step) || step.gate().startsCanary()) {
            return Optional.of(beforeDeadline(step));
        }
        if (step.action() instanceof ControllerChange.SetDriftHold hold && !hold.held()) {
            return Optional.of(step.estimate().plus(replacementOf(hold.nodePool(), step.stage())));
        }
        return preparedBy(step)
                .map(work -> timeFrom(step, withItsOutage(work, step)))
                .or(() -> Optional.of(step).filter(StepDurations::disrupts).map(Step::estimate));
    }

    /**
     * The disruptive step for which this one makes a temporary change, or runs a hook. There is no point in doing that
     * unless the disruptive step will start too.
     */
    Optional<Step> preparedBy(Step step) {
        boolean opensStage =
                step.action() instanceof Action.RunHook run && run.hook().when() == Hook.Moment.BEFORE_STAGE;
        Stream<Step> later = opensStage
                ? plan.stepsOf(step.stage()).stream()
                : plan.openedBy(step).stream()
                        .flatMap(change -> change.body().stream())
                        .flatMap(id -> plan.step(id).stream());
        return later.filter(one -> isGatedWork(one) && !isDone.test(one))
                .findFirst()
                .filter(StepDurations::disrupts);
    }

    /** Whether the step has a gate, and is more than the preparation for another. */
    boolean isGatedWork(Step step) {
        return step.gate().exists() && plan.openedBy(step).isEmpty();
    }

    /** Upshift starts neither a manual step nor a replacement that it only waits for. */
    private static boolean disrupts(Step step) {
        return step.gate().exists()
                && !(step.action() instanceof Action.Handoff || step.action() instanceof Action.AwaitNodes);
    }

    private Duration replacementOf(String nodePool, StageId stage) {
        return plan.stepsOf(stage).stream()
                .filter(step -> step.action() instanceof Action.AwaitNodes wait
                        && wait.nodes().equals(NodeSet.karpenterPool(nodePool))
                        && !isDone.test(step))
                .map(Step::estimate)
                .max(Comparator.naturalOrder())
                .orElse(Duration.ZERO);
    }

    /** The work, and the end of any outage that starts between the first step and it. */
    private List<Step> withItsOutage(Step work, Step first) {
        boolean startsOne = stepsFrom(first, List.of(work)).anyMatch(this::startsOutage);
        return Stream.concat(Stream.of(work), startsOne ? endsOfOutage(first.stage()).stream() : Stream.empty())
                .toList();
    }

    private List<Step> endsOfOutage(StageId stage) {
        return plan.stepsOf(stage).stream()
                .filter(this::startsOutage)
                .flatMap(open -> plan.openedBy(open).flatMap(change -> plan.step(change.close())).stream())
                .toList();
    }

    private Duration timeFrom(Step first, List<Step> ends) {
        return Schedule.time(stepsFrom(first, ends).filter(isDone.negate()).toList(), settings);
    }

    /** The ends and all that they need, except what the first step needs too. */
    private Stream<Step> stepsFrom(Step first, List<Step> ends) {
        List<Step> stage = plan.stepsOf(first.stage());
        Set<StepId> ids = new HashSet<>();
        for (Step end : ends) {
            ids.add(end.id());
            ids.addAll(end.ancestorsAmong(stage));
        }
        ids.removeAll(first.ancestorsAmong(stage));
        return stage.stream().filter(step -> ids.contains(step.id()));
    }
}
