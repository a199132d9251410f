package dev.upshift.plan.validate;

import static dev.upshift.plan.validate.Consequences.versionOf;

import dev.upshift.model.KubeVersion;
import dev.upshift.plan.Action;
import dev.upshift.plan.Goal;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;
import dev.upshift.plan.VersionGoalVisitor;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/** Checks that each verification asks for exactly what the steps achieve, and that the plan ends at its target. */
record GoalRules(Plan plan, Effects effects, Violations violations) {

    void check() {
        for (Step step : plan.steps()) {
            if (step.action() instanceof Action.Verify verify) {
                verify.goals().forEach(goal -> checkAchieved(step, goal));
                checkAllChangesVerified(step, verify);
            }
        }
        checkEnd();
    }

    private void checkAchieved(Step verification, Goal goal) {
        if (goal instanceof Goal.AddonAt addon && !effects.addons().containsKey(addon.name())) {
            return;
        }
        Optional<Goal> achieved = goal.accept(new Achieved(plan, effects, verification));
        if (!achieved.equals(Optional.of(goal))) {
            violations.add(
                    verification.id(),
                    "stage " + verification.stage(),
                    "steps that achieve " + goal,
                    achieved.map(Goal::toString).orElse("no version known for it"));
        }
    }

    /** Finds the version that a goal's subject has after the steps before this one. */
    private record Achieved(Plan plan, Effects effects, Step step) implements VersionGoalVisitor<Optional<Goal>> {
        @Override
        public Optional<Goal> controlPlaneAt(Goal.ControlPlaneAt goal) {
            return Optional.of(new Goal.ControlPlaneAt(effects.controlPlane().before(step)));
        }

        @Override
        public Optional<Goal> kubeletsAt(Goal.KubeletsAt goal) {
            return Optional.ofNullable(effects.oldestKubelets().get(goal.nodes()))
                    .map(nodes -> new Goal.KubeletsAt(goal.nodes(), nodes.before(step)));
        }

        @Override
        public Optional<Goal> imageAt(Goal.ImageAt goal) {
            return plan.steps().stream()
                    .takeWhile(earlier -> !earlier.equals(step))
                    .map(Step::action)
                    .<Goal>mapMulti((action, achieved) -> {
                        if (action instanceof Action.RollNodegroup update) {
                            achieved.accept(new Goal.ImageAt(
                                    update.name(), update.to(), update.image().wanted()));
                        } else if (action instanceof Action.Handoff manual) {
                            achieved.accept(manual.goal());
                        }
                    })
                    .filter(goal::equals)
                    .findFirst();
        }

        @Override
        public Optional<Goal> addonAt(Goal.AddonAt goal) {
            return Optional.ofNullable(effects.addons().get(goal.name()))
                    .map(addon -> addon.before(step).version())
                    .map(version -> new Goal.AddonAt(goal.name(), version));
        }

        /** Of the other goals, a stage verifies only the upgrades of components. */
        @Override
        public Optional<Goal> condition(Goal.Condition goal) {
            return plan.steps().stream()
                    .takeWhile(earlier -> !earlier.equals(step))
                    .<Goal>flatMap(earlier -> earlier.upgrades().stream())
                    .filter(goal::equals)
                    .findFirst();
        }
    }

    private void checkAllChangesVerified(Step verification, Action.Verify verify) {
        Set<Goal> goals = new HashSet<>(verify.goals());
        plan.stepsOf(verification.stage()).stream()
                .flatMap(step -> versionOf(step).stream())
                .flatMap(version -> version.accept(new Achieved(plan, effects, verification)).stream())
                .filter(result -> !goals.contains(result))
                .forEach(result -> violations.add(
                        verification.id(), "stage " + verification.stage(), "the goal " + result, "no such goal"));
    }

    private void checkEnd() {
        KubeVersion end = effects.controlPlane().atEnd();
        if (!end.equals(plan.to())) {
            violations.addForPlan(effects.controlPlane(), "to end at " + plan.to(), end);
        }
        if (plan.operation() != Plan.Operation.UPGRADE) {
            if (!end.equals(plan.origin().version())) {
                violations.addForPlan(
                        effects.controlPlane(),
                        "no control plane upgrade outside an upgrade plan",
                        "an upgrade to " + end);
            }
            return;
        }
        for (Timeline<KubeVersion> nodes : effects.kubeletsAtEnd()) {
            if (nodes.atEnd().isBefore(plan.to())) {
                violations.addForPlan(nodes, "to end at the control plane's version " + plan.to(), nodes.atEnd());
            }
        }
    }
}
