package dev.upshift.plan.validate;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Version;
import dev.upshift.model.aws.AddonVersion;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.NodeSet;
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
        List<Step> moves = plan.steps().stream()
                .filter(step -> Write.of(step, Goal.ControlPlaneAt.class).isPresent())
                .toList();
        if (moves.size() != 1
                || moves.get(0).action() instanceof Action.UpgradeControlPlane
                || !effects.controlPlane().atEnd().equals(to)
                || !plan.to().equals(to)) {
            violations.add(
                    null,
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
            Write.of(step, Goal.KubeletsAt.class)
                    .filter(move -> !move.version().equals(to))
                    .ifPresent(move -> violations.add(step.id(), move.nodes(), "a rollback to " + to, move.version()));
            Write.of(step, Goal.AddonAt.class)
                    .ifPresent(update -> effects.controlPlane().during(step).stream()
                            .filter(cluster -> !build(update.name(), update.version())
                                    .map(build -> build.fits(cluster))
                                    .orElse(false))
                            .forEach(cluster -> violations.add(
                                    step.id(),
                                    "add-on " + update.name(),
                                    "an add-on version that EKS offers for " + cluster,
                                    update.version())));
        }
    }

    private void checkKubelets(Origin.Kubelets set, Step rollback, KubeVersion to) {
        // AWS rolls back Auto Mode nodes as part of the control plane rollback.
        if (!set.newest().isAfter(to) || set.nodes().compute() == Compute.AUTO_MODE) {
            return;
        }
        boolean seenTo = plan.steps().stream()
                .filter(step -> graph.precedes(step, rollback))
                .anyMatch(step -> Write.of(step).equals(Optional.of(new Goal.KubeletsAt(set.nodes(), to)))
                        || isStoppedBy(step, set.nodes(), rollback));
        if (!seenTo) {
            violations.add(rollback.id(), set.nodes(), "nothing newer than " + to, set.newest());
        }
    }

    private boolean isStoppedBy(Step step, NodeSet nodes, Step rollback) {
        return step.action() instanceof Action.ScaleWorkload scale
                && scale.replicas() == 0
                && scale.workload().equals(nodes.workload())
                && plan.openedBy(step)
                        .filter(change -> change.body().contains(rollback.id()))
                        .isPresent();
    }

    private void checkAddon(String name, Timeline<Origin.InstalledAddon> addon, KubeVersion to) {
        Version last = addon.atEnd().version();
        if (last == null) {
            return;
        }
        boolean leads = DefaultAddon.KUBE_PROXY.is(name) && last.asKubeVersion().isAfter(to);
        if (leads || build(name, last).filter(build -> !build.fits(to)).isPresent()) {
            violations.add(null, addon, "to end at an add-on version for " + to, last);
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

    private Optional<AddonVersion> build(String addon, Version version) {
        return plan.origin().builds().stream()
                .filter(build -> build.addon().equals(addon) && build.version().equals(version))
                .findFirst();
    }
}
