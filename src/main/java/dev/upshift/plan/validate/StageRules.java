package dev.upshift.plan.validate;

import dev.upshift.model.settings.Hook;
import dev.upshift.plan.Action;
import dev.upshift.plan.Plan;
import dev.upshift.plan.StageId;
import dev.upshift.plan.Step;
import dev.upshift.plan.StepId;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Checks that stages run one after another, and that each has its opening hooks, its changes, one verification and its
 * closing hooks, in that order.
 */
record StageRules(Plan plan, StepGraph graph, Violations violations) {

    void check() {
        List<Step> earlierEnd = List.of();
        for (StageId name : plan.stages()) {
            List<Step> stage = plan.stepsOf(name);
            requireOrder(earlierEnd, stage);
            checkStage(name, stage);
            earlierEnd = endOf(stage);
        }
    }

    /** Returns the steps that no other step of the stage depends on. When they are done, so is the stage. */
    private static List<Step> endOf(List<Step> stage) {
        Set<StepId> needed =
                stage.stream().flatMap(step -> step.needs().stream()).collect(Collectors.toSet());
        return those(stage, step -> !needed.contains(step.id()));
    }

    private void checkStage(StageId name, List<Step> stage) {
        List<Step> upgrades = those(stage, Consequences::changesControlPlane);
        if (upgrades.size() > 1 && !plan.goesOffline()) {
            violations.add(upgrades.get(1).id(), "stage " + name, "at most one control plane upgrade", upgrades.size());
        }
        List<Step> verifications = those(stage, step -> step.action() instanceof Action.Verify);
        if (verifications.size() != 1) {
            violations.addForPlan("stage " + name, "one verification at its end", verifications.size());
        }
        List<Step> changes = those(stage, StageRules::isChange);
        List<Step> openingHooks = those(stage, step -> isHook(step, Hook.Moment.BEFORE_STAGE));
        requireOrder(openingHooks, changes);
        requireOrder(openingHooks, verifications);
        requireOrder(changes, verifications);
        requireOrder(verifications, those(stage, step -> isHook(step, Hook.Moment.AFTER_STAGE)));
    }

    private void requireOrder(List<Step> earlier, List<Step> later) {
        for (Step step : later) {
            earlier.stream()
                    .filter(first -> !graph.precedes(first, step))
                    .findFirst()
                    .ifPresent(first -> violations.add(
                            step.id(),
                            "stage " + step.stage(),
                            "this step to wait for " + first.id(),
                            "that it does not"));
        }
    }

    private static boolean isChange(Step step) {
        return !(step.action() instanceof Action.Verify || step.action() instanceof Action.RunHook);
    }

    private static boolean isHook(Step step, Hook.Moment moment) {
        return step.action() instanceof Action.RunHook run && run.hook().when() == moment;
    }

    private static List<Step> those(List<Step> steps, Predicate<Step> wanted) {
        return steps.stream().filter(wanted).toList();
    }
}
