package dev.upshift.run;

import dev.upshift.model.UpshiftException;
import dev.upshift.plan.ControllerChange;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.Plan;
import dev.upshift.plan.StageId;
import dev.upshift.plan.Step;
import dev.upshift.plan.StepId;
import dev.upshift.run.lock.RecordedChange;
import dev.upshift.run.step.api.StepState;
import dev.upshift.store.Spelling;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Selects the steps of a plan that a run has to carry out. */
final class StepSelector {

    private final Session session;
    private final Plan plan;

    StepSelector(Session session) {
        this.session = session;
        plan = session.run().plan();
    }

    /** The stages that the Lease records as done, up to the first whose result the cluster no longer shows. */
    List<StageId> stagesDone() {
        List<StageId> noted = session.note().stagesDoneOf(session.run().saved());
        return plan.stages().stream()
                .takeWhile(stage ->
                        noted.contains(stage) && plan.stepsOf(stage).stream().noneMatch(this::isUndone))
                .toList();
    }

    private boolean isUndone(Step step) {
        // A deploy can undo a move, and nothing can undo a drain.
        if (step.action() instanceof MigrationAction
                ? !(step.action() instanceof MigrationAction.MoveWorkload)
                : step.action().aim().isEmpty()) {
            return false;
        }
        StepState state = session.handlerOf(step).observe();
        return state instanceof StepState.ToDo || state instanceof StepState.NeedsOperator;
    }

    /** The stage's steps as far as {@code --until} lets them run, with the restores of what other plans have left. */
    List<Step> stepsOf(StageId stage) {
        List<Step> planned = StepOrder.withAutoscalersFirst(plan.stepsOf(stage), plan);
        List<Step> steps = StepOrder.withInherited(
                planned, new Restoration(session).steps(change -> isInherited(change) || isHeldAgain(change), stage));
        return stopsWithin(stage) ? upTo(until().orElseThrow(), steps) : steps;
    }

    /**
     * The restores that run before the plan's own steps: all temporary changes of other plans, except a hold on drift.
     * Lifting that would make Karpenter replace nodes at once, so the plan takes it over.
     */
    List<Step> restoresBefore() {
        StageId stage = plan.stages().stream().findFirst().orElse(ApplyRun.ABANDON_STAGE);
        return new Restoration(session)
                .steps(
                        change -> isInherited(change) && !(change.restore() instanceof ControllerChange.SetDriftHold),
                        stage);
    }

    /** A step that undoes a temporary change is still ahead if the change has not been made yet. */
    boolean isAhead(Step step) {
        Stream<Step> opening = plan.brackets().stream()
                .filter(change -> change.close().equals(step.id()))
                .flatMap(change -> plan.step(change.open()).stream());
        return Stream.concat(Stream.of(step), opening)
                .anyMatch(one -> !(session.handlerOf(one).observe() instanceof StepState.Done));
    }

    List<RecordedChange> inherited() {
        return session.note().brackets().stream().filter(this::isInherited).toList();
    }

    /** This plan has put back a hold that it had inherited, so none of its own steps releases that. */
    private boolean isHeldAgain(RecordedChange change) {
        return change.restore() instanceof ControllerChange.SetDriftHold
                && plan.step(change.close()).isEmpty();
    }

    private boolean isInherited(RecordedChange change) {
        return !change.plan().equals(session.planId());
    }

    /** Whether {@code --until} names a step of this stage or an earlier one. */
    boolean stopsBy(StageId stage) {
        return until().filter(step ->
                        plan.stages().indexOf(step.stage()) <= plan.stages().indexOf(stage))
                .isPresent();
    }

    boolean stopsWithin(StageId stage) {
        return until().filter(step -> step.stage().equals(stage) && !endsStage(step))
                .isPresent();
    }

    Optional<Step> until() {
        return Optional.ofNullable(session.options().until())
                .map(id -> plan.step(id).orElseThrow(() -> unknown(id)));
    }

    private UpshiftException unknown(StepId id) {
        List<String> ids = plan.steps().stream().map(step -> step.id().text()).toList();
        return UpshiftException.usage(
                "The plan has no step '" + id + "'.",
                Spelling.nearest(id.text(), ids)
                                .map(near -> "Did you mean " + near + "? ")
                                .orElse("") + "'upshift show' lists the steps.");
    }

    private boolean endsStage(Step step) {
        List<Step> stage = plan.stepsOf(step.stage());
        return upTo(step, stage).size() == stage.size();
    }

    private static List<Step> upTo(Step last, List<Step> steps) {
        Set<StepId> needed = last.ancestorsAmong(steps);
        return steps.stream()
                .filter(step -> step.id().equals(last.id()) || needed.contains(step.id()))
                .toList();
    }
}
