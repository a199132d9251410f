package dev.upshift.plan.validate;

import static dev.upshift.plan.validate.Consequences.versionOf;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Version;
import dev.upshift.model.kube.Compute;
import dev.upshift.plan.Action;
import dev.upshift.plan.Goal;
import dev.upshift.plan.Origin;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;
import java.util.List;
import java.util.Optional;

/** Checks that a rollback lowers the control plane by one minor version, and only once nothing is newer than that. */
record RollbackRules(Plan plan, StepGraph graph, Effects effects, Violations violations) {
    void check() {
        KubeVersion to = plan.origin().version().previous();
        List<Step> moves =
                plan.steps().stream().filter(Consequences::changesControlPlane).toList();
        if (moves.size() != 1
                || moves.get(0).action() instanceof Action.UpgradeControlPlane
                || !effects.controlPlane().atEnd().equals(to)
                || !plan.to().equals(to)) {
            violations.addForPlan(
                    effects.controlPlane(),
                    "one rollback, to " + to,
                    moves.size() + " version changes that end at "
                            + effects.controlPlane().atEnd());
            return;
        }
        Step rollback = moves.get(0);
        plan.origin().kubelets().forEach(set -> checkKubelets(set, rollback, to));
        effects.addons().forEach((name, addon) -> checkAddon(name, addon, to));
        effects.addons().values().forEach(addon -> checkRunningImage(addon, rollback, to));
        for (Step step : plan.steps()) {
            versionOf(step, Goal.KubeletsAt.class)
                    .filter(move -> !move.version().equals(to))
                    .ifPresent(move -> violations.add(step.id(), move.nodes(), "a rollback to " + to, move.version()));
            versionOf(step, Goal.AddonAt.class).ifPresent(update -> checkOffered(step, update));
        }
    }

    private void checkOffered(Step step, Goal.AddonAt update) {
        for (KubeVersion cluster : effects.controlPlane().during(step)) {
            if (!effects.fits(update.name(), update.version(), cluster)) {
                String expected = "an add-on version that EKS offers for " + cluster;
                violations.add(step.id(), "add-on " + update.name(), expected, update.version());
            }
        }
    }

    private void checkKubelets(Origin.Kubelets set, Step rollback, KubeVersion to) {
        // AWS rolls back Auto Mode nodes as part of the control plane rollback.
        if (!set.newest().isAfter(to) || set.nodes().compute() == Compute.AUTO_MODE) {
            return;
        }
        Optional<Goal> goal = Optional.of(new Goal.KubeletsAt(set.nodes(), to));
        boolean updated = plan.steps().stream()
                .anyMatch(step ->
                        graph.precedes(step, rollback) && versionOf(step).equals(goal));
        ObjectRef workload = set.nodes().workload();
        // TemporaryChangeRules checks that a temporary change comes before the steps that need it.
        boolean stopped = workload != null
                && effects.temporaryChangesFor(rollback).contains(new Action.ScaleWorkload(workload, 0));
        if (!updated && !stopped) {
            violations.add(rollback.id(), set.nodes(), "nothing newer than " + to, set.newest());
        }
    }

    private void checkAddon(String name, Timeline<Origin.InstalledAddon> addon, KubeVersion to) {
        Version last = addon.atEnd().version();
        if (last == null) {
            return;
        }
        boolean leads = DefaultAddon.KUBE_PROXY.is(name) && last.asKubeVersion().isAfter(to);
        if (leads || effects.offer(name, last).filter(offer -> !offer.fits(to)).isPresent()) {
            violations.addForPlan(addon, "to end at an add-on version for " + to, last);
        }
    }

    /** An image that was too new must have been replaced by a suitable one before the control plane moves. */
    private void checkRunningImage(Timeline<Origin.InstalledAddon> addon, Step rollback, KubeVersion to) {
        for (Origin.InstalledAddon installed : addon.during(rollback)) {
            Version running = installed.running();
            if (running != null && running.asKubeVersion().isAfter(to)) {
                violations.add(rollback.id(), addon, "pods that run nothing newer than " + to, running);
            }
        }
    }
}
