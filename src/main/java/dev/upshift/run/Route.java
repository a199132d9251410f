package dev.upshift.run;

import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.plan.Action;
import dev.upshift.plan.Move;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;
import dev.upshift.plan.StepId;
import dev.upshift.run.lock.OpenBracket;
import dev.upshift.run.lock.PlanInHand;
import dev.upshift.run.step.StepState;
import dev.upshift.store.Spelling;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Which of a plan's steps a run has before it. */
final class Route {
    private static final Duration CLOSE_ESTIMATE = Duration.ofMinutes(1);

    private final Session session;
    private final Plan plan;

    Route(Session session) {
        this.session = session;
        plan = session.run().plan();
    }

    /** The stages that the note has as done, up to the first whose work the world no longer shows. */
    List<String> stagesDone() {
        List<String> noted = session.note()
                .progressOf(session.run().saved())
                .map(PlanInHand::stagesDone)
                .orElse(List.of());
        return plan.stages().stream()
                .takeWhile(stage ->
                        noted.contains(stage) && plan.stepsOf(stage).stream().noneMatch(this::isUndone))
                .toList();
    }

    private boolean isUndone(Step step) {
        // A deploy can undo a move, and nothing can undo a drain.
        if (step.action() instanceof Move
                ? !(step.action() instanceof Move.MoveWorkload)
                : step.action().aim().isEmpty()) {
            return false;
        }
        StepState state = session.handlerOf(step).observe();
        return state instanceof StepState.ToDo || state instanceof StepState.NeedsOperator;
    }

    /** The stage's steps, as far as {@code --until} lets them run. The last stage also closes inherited brackets. */
    List<Step> stepsOf(String stage) {
        List<Step> steps = new ArrayList<>(plan.stepsOf(stage));
        Optional<Step> until = until().filter(step -> step.stage().equals(stage));
        if (until.isPresent() && !endsStage(until.get())) {
            return withAncestors(until.get(), steps);
        }
        if (isLast(stage)) {
            String ours = session.run().saved().id();
            steps.addAll(closing(bracket -> !bracket.plan().equals(ours), stage, steps));
        }
        return steps;
    }

    /** Newest first, so that a value that two plans changed ends as the first one found it. */
    List<Step> closing(Predicate<OpenBracket> which, String stage, List<Step> after) {
        List<OpenBracket> brackets = new ArrayList<>(session.note().brackets());
        Collections.reverse(brackets);
        List<Step> closes = new ArrayList<>();
        List<StepId> needs = after.stream().map(Step::id).toList();
        List<StepId> together = new ArrayList<>();
        boolean lastBroughtNodesBack = false;
        for (OpenBracket bracket : brackets.stream().filter(which).toList()) {
            // Groups come back side by side, so that one which EC2 cannot fill keeps no other down.
            boolean bringsNodesBack = bracket.restore() instanceof Action.ScaleNodegroup scale && !scale.empties();
            if (!together.isEmpty() && !(bringsNodesBack && lastBroughtNodesBack)) {
                needs = List.copyOf(together);
                together.clear();
            }
            lastBroughtNodesBack = bringsNodesBack;
            StepId id = bracket.closeIn(session.run().saved().id());
            String why = "Undo a temporary change of plan " + bracket.plan() + ".";
            closes.add(new Step(id, stage, needs, why, null, CLOSE_ESTIMATE, null, bracket.restore(), Map.of()));
            together.add(id);
        }
        return closes;
    }

    boolean isLast(String stage) {
        return plan.stages().indexOf(stage) == plan.stages().size() - 1;
    }

    /** Whether {@code --until} names a step of this stage or an earlier one. */
    boolean stopsBy(String stage) {
        return until().filter(step ->
                        plan.stages().indexOf(step.stage()) <= plan.stages().indexOf(stage))
                .isPresent();
    }

    boolean stopsWithin(String stage) {
        return until().filter(step -> step.stage().equals(stage) && !endsStage(step))
                .isPresent();
    }

    Optional<Step> until() {
        return Optional.ofNullable(session.options().until())
                .map(id -> plan.step(id).orElseThrow(() -> unknown(id)));
    }

    private UpshiftException unknown(StepId id) {
        List<String> ids = plan.steps().stream().map(step -> step.id().text()).toList();
        return new UpshiftException(
                Reason.BAD_USAGE,
                "The plan has no step '" + id + "'.",
                Spelling.nearest(id.text(), ids)
                                .map(near -> "Did you mean " + near + "? ")
                                .orElse("") + "'upshift show' lists the steps.");
    }

    private boolean endsStage(Step step) {
        List<Step> stage = plan.stepsOf(step.stage());
        return withAncestors(step, stage).size() == stage.size();
    }

    /** Steps come after those that they need, so one pass from the back finds all. */
    private static List<Step> withAncestors(Step last, List<Step> steps) {
        Set<StepId> wanted = new HashSet<>(Set.of(last.id()));
        for (int index = steps.size() - 1; index >= 0; index--) {
            if (wanted.contains(steps.get(index).id())) {
                wanted.addAll(steps.get(index).needs());
            }
        }
        return steps.stream().filter(step -> wanted.contains(step.id())).toList();
    }
}
