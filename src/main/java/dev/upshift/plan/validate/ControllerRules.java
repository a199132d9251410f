package dev.upshift.plan.validate;

import dev.upshift.model.KubeVersion;
import dev.upshift.plan.ControllerChange;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;

/**
 * Checks that a controller is upgraded after its CRDs, from the same chart version, and only to a release that supports
 * the cluster.
 */
record ControllerRules(Plan plan, StepGraph graph, Effects effects, Violations violations) {
    void check() {
        for (Step step : plan.steps()) {
            if (step.action() instanceof ControllerChange.UpgradeController upgrade) {
                checkCrds(step, upgrade);
                KubeVersion newest = upgrade.newestKubernetes();
                effects.controlPlane().during(step).stream()
                        .filter(cluster -> cluster.isBefore(upgrade.oldestKubernetes())
                                || (newest != null && cluster.isAfter(newest)))
                        .forEach(cluster -> violations.add(
                                step.id(), upgrade.name(), "a release that supports " + cluster, upgrade.to()));
            }
        }
    }

    private void checkCrds(Step step, ControllerChange.UpgradeController upgrade) {
        boolean first = plan.steps().stream()
                .anyMatch(other -> other.action() instanceof ControllerChange.UpgradeCrds crds
                        && crds.name().equals(upgrade.name())
                        && crds.chart().version().equals(upgrade.chart().version())
                        && !upgrade.release().equals(crds.release())
                        && graph.precedes(other, step));
        if (!first) {
            violations.add(
                    step.id(), upgrade.name(), "its CRDs at " + upgrade.chart().version() + " first", "no such step");
        }
    }
}
