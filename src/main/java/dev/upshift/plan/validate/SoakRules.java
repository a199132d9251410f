package dev.upshift.plan.validate;

import dev.upshift.plan.Action;
import dev.upshift.plan.CanaryAction;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;
import java.util.List;

/** Checks that a soak delays no recovery, and that no other step runs beside it. The Lease records only one soak. */
record SoakRules(Plan plan, StepGraph graph, Violations violations) {
    void check() {
        plan.steps().stream()
                .filter(step -> step.action() instanceof Action.Soak)
                .forEach(this::checkSoak);
        for (Step step : plan.steps()) {
            if (step.action() instanceof CanaryAction.SetMoveTrial move
                    && move.begins()
                    && !isSoakedBeforeDeletion(step)) {
                violations.add(
                        step.id(),
                        move.setting(),
                        "a soak, the end of the trial and the deletion, in that order",
                        "no such steps");
            }
        }
    }

    private boolean isSoakedBeforeDeletion(Step first) {
        List<Step> stage = plan.stepsOf(first.stage());
        return plan.openedBy(first)
                .flatMap(change -> graph.step(change.close()))
                .filter(last -> stage.stream()
                        .anyMatch(soak -> soak.action() instanceof Action.Soak
                                && graph.precedes(first, soak)
                                && graph.precedes(soak, last)))
                .filter(last -> stage.stream()
                        .anyMatch(deletion -> deletion.deletes().isPresent() && graph.precedes(last, deletion)))
                .isPresent();
    }

    private void checkSoak(Step soak) {
        if (plan.goesOffline() || plan.operation() == Plan.Operation.ROLLBACK) {
            violations.add(soak.id(), "a rollback or an outage", "no soak", "one");
        }
        plan.stepsOf(soak.stage()).stream()
                .filter(other -> !other.equals(soak) && !graph.precedes(other, soak) && !graph.precedes(soak, other))
                .forEach(other -> violations.add(
                        other.id(),
                        "the soak " + soak.id(),
                        "this step to run before or after it",
                        "that it can run during it"));
    }
}
