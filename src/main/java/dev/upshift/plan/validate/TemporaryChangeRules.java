package dev.upshift.plan.validate;

import static dev.upshift.plan.validate.Consequences.versionOf;

import dev.upshift.model.kube.NodeSet;
import dev.upshift.plan.Action;
import dev.upshift.plan.ChangedSetting;
import dev.upshift.plan.Goal;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;
import dev.upshift.plan.StepId;
import dev.upshift.plan.TemporaryAction;
import dev.upshift.plan.TemporaryChange;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Checks that every temporary change is made before the steps that need it, and is undone after them. */
record TemporaryChangeRules(Plan plan, StepGraph graph, Violations violations) {

    void check() {
        Set<StepId> ends = new HashSet<>();
        for (TemporaryChange temporary : plan.brackets()) {
            checkPair(temporary);
            for (StepId end : List.of(temporary.open(), temporary.close())) {
                if (!ends.add(end)) {
                    violations.add(end, "this step", "to make or undo one temporary change", "several uses");
                }
            }
        }
        for (Step step : plan.steps()) {
            if (step.action() instanceof TemporaryAction change && !ends.contains(step.id())) {
                violations.add(step.id(), change.setting(), "a pair of steps that make and undo the change", "none");
            }
        }
    }

    private void checkPair(TemporaryChange temporary) {
        Step open = graph.step(temporary.open()).orElse(null);
        if (open == null || !(open.action() instanceof TemporaryAction change)) {
            violations.add(temporary.open(), "this step", "to make a temporary change", "that it does not");
            return;
        }
        ChangedSetting setting = change.setting();
        Step close = graph.step(temporary.close()).orElse(null);
        if (close == null || !undoes(close.action(), change) || !graph.precedes(open, close)) {
            violations.add(open.id(), setting, "a later step that undoes this one", temporary.close());
            return;
        }
        Predicate<Step> between = step -> graph.precedes(open, step) && graph.precedes(step, close);
        for (StepId id : temporary.body()) {
            if (graph.step(id).filter(between).isEmpty()) {
                violations.add(open.id(), setting, id + " between this step and " + close.id(), "that it is not");
            }
        }
        for (Step step : plan.steps()) {
            if (between.test(step)
                    && updatesGroupOf(setting, step)
                    && !temporary.body().contains(step.id())) {
                violations.add(open.id(), setting, step.id() + " among the steps that need it", temporary.body());
            }
        }
    }

    private static boolean undoes(Action action, TemporaryAction change) {
        // A node group that is already empty has the same sizes in both steps.
        boolean differs = change instanceof Action.ScaleNodegroup || !action.equals(change);
        return differs
                && action instanceof TemporaryAction undoing
                && undoing.setting().equals(change.setting());
    }

    private static boolean updatesGroupOf(ChangedSetting setting, Step step) {
        return setting.needsNodegroupUpdate()
                && versionOf(step, Goal.KubeletsAt.class)
                        .filter(update -> update.nodes().equals(NodeSet.nodegroup(setting.object())))
                        .isPresent();
    }
}
