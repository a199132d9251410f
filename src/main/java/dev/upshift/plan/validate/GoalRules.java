package dev.upshift.plan.validate;

import dev.upshift.model.KubeVersion;
import dev.upshift.plan.Action;
import dev.upshift.plan.Goal;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;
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
        Optional<Goal> achieved = achieved(verification, goal);
        if (!achieved.equals(Optional.of(goal))) {
            violations.add(
                    verification.id(),
                    "stage " + verification.stage(),
                    "steps that achieve " + goal,
                    achieved.map(Goal::toString).orElse("no version known for it"));
        }
    }

    /** Returns the version that the goal's subject has after the steps before this one. */
    private Optional<Goal> achieved(Step step, Goal goal) {
        if (goal instanceof Goal.KubeletsAt kubelets) {
            return Optional.ofNullable(effects.oldestKubelets().get(kubelets.nodes()))
                    .map(nodes -> new Goal.KubeletsAt(kubelets.nodes(), nodes.before(step)));
        }
        if (goal instanceof Goal.AddonAt addon) {
            return Optional.ofNullable(effects.addon(addon.name()).before(step).version())
                    .map(version -> new Goal.AddonAt(addon.name(), version));
        }
        if (goal instanceof Goal.ComponentAt) {
            return plan.steps().stream()
                    .takeWhile(earlier -> !earlier.equals(step))
                    .<Goal>flatMap(earlier -> earlier.upgrades().stream())
                    .filter(goal::equals)
                    .findFirst();
        }
        return Optional.of(new Goal.ControlPlaneAt(effects.controlPlane().before(step)));
    }

    private void checkAllChangesVerified(Step verification, Action.Verify verify) {
        Set<Goal> goals = new HashSet<>(verify.goals());
        plan.stepsOf(verification.stage()).stream()
                .flatMap(step -> Write.of(step).stream())
                .flatMap(write -> achieved(verification, write).stream())
                .filter(result -> !goals.contains(result))
                .forEach(result -> violations.add(
                        verification.id(), "stage " + verification.stage(), "the goal " + result, "no such goal"));
    }

    private void checkEnd() {
        KubeVersion end = effects.controlPlane().atEnd();
        if (!end.equals(plan.to())) {
            violations.add(null, effects.controlPlane(), "to end at " + plan.to(), end);
        }
        if (plan.operation() != Plan.Operation.UPGRADE) {
            if (!end.equals(plan.origin().version())) {
                violations.add(
                        null,
                        effects.controlPlane(),
                        "no control plane upgrade outside an upgrade plan",
                        "an upgrade to " + end);
            }
            return;
        }
        for (Timeline<KubeVersion> nodes : effects.kubeletsAtEnd()) {
            if (nodes.atEnd().isBefore(plan.to())) {
                violations.add(null, nodes, "to end at the control plane's version " + plan.to(), nodes.atEnd());
            }
        }
    }
}
