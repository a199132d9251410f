package dev.upshift.plan.validate;

import static dev.upshift.plan.validate.Consequences.versionOf;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Version;
import dev.upshift.model.kube.Compute;
import dev.upshift.plan.Action;
import dev.upshift.plan.Goal;
import dev.upshift.plan.Origin;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;
import java.util.stream.Stream;

/**
 * Checks that the control plane is upgraded one minor version at a time, and that no step creates or worsens a version
 * skew violation.
 */
record SkewRules(Plan plan, Effects effects, Violations violations) {
    /** From Kubernetes's version skew policy, for kubelets and kube-proxy alike. */
    static final int MOST_MINORS_BEHIND = 3;

    private static final String KUBE_PROXY = DefaultAddon.KUBE_PROXY.addonName();

    void check() {
        for (Step step : plan.steps()) {
            versionOf(step, Goal.ControlPlaneAt.class).ifPresent(upgrade -> checkUpgrade(step, upgrade.version()));
            versionOf(step, Goal.KubeletsAt.class).ifPresent(move -> checkKubelets(step, move));
            versionOf(step, Goal.AddonAt.class)
                    .filter(update -> update.name().equals(KUBE_PROXY))
                    .ifPresent(update -> checkKubeProxy(step, update.version().asKubeVersion()));
        }
    }

    /** A control plane upgrade worsens any skew that is already too large, so an existing violation is reported too. */
    private void checkUpgrade(Step step, KubeVersion to) {
        KubeVersion from = effects.controlPlane().before(step);
        if (!to.equals(from.next()) || step.action() instanceof Action.RollBackControlPlane) {
            violations.add(
                    step.id(),
                    effects.controlPlane(),
                    "a control plane upgrade from " + from + " to " + from.next(),
                    "one to " + to);
        }
        for (Timeline<KubeVersion> nodes : effects.kubeletsDuring(step)) {
            nodes.during(step).forEach(kubelet -> checkLag(step, nodes, kubelet, to));
        }
        Timeline<Origin.InstalledAddon> proxy = effects.addons().get(KUBE_PROXY);
        if (proxy != null) {
            proxy.during(step).stream()
                    .flatMap(installed -> Stream.ofNullable(installed.version()))
                    .forEach(version -> checkLag(step, proxy, version.asKubeVersion(), to));
        }
    }

    private void checkLag(Step upgrade, Object thing, KubeVersion version, KubeVersion controlPlane) {
        if (version.minorsBehind(controlPlane) > MOST_MINORS_BEHIND) {
            violations.add(
                    upgrade.id(),
                    thing,
                    "at most " + MOST_MINORS_BEHIND + " minor versions behind " + controlPlane,
                    version);
        }
    }

    /** New nodes get the control plane's version, so that version must be certain while the step runs. */
    private void checkKubelets(Step step, Goal.KubeletsAt move) {
        for (KubeVersion controlPlane : effects.controlPlane().during(step)) {
            if (!controlPlane.equals(move.version()) && !onlyPatches(move)) {
                violations.add(
                        step.id(),
                        move.nodes(),
                        "the control plane at " + move.version() + " while they are updated to it",
                        "that it may be at " + controlPlane);
            }
        }
        KubeVersion oldest = effects.oldestKubelet(move.nodes()).before(step);
        if (move.version().isBefore(oldest)) {
            violations.add(step.id(), move.nodes(), oldest + " or newer", "a downgrade to " + move.version());
        }
    }

    private void checkKubeProxy(Step step, KubeVersion to) {
        Timeline<Origin.InstalledAddon> proxy = effects.addon(KUBE_PROXY);
        KubeVersion controlPlane = effects.controlPlane().before(step);
        Version installed = proxy.before(step).version();
        boolean wasThereAlready = installed != null && installed.asKubeVersion().isAtLeast(to);
        if (to.isAfter(controlPlane) && !wasThereAlready) {
            violations.add(step.id(), proxy, "nothing newer than the control plane's " + controlPlane, to);
        }
    }

    /** EKS also updates a managed node group to its own version, however far that is behind the control plane's. */
    private boolean onlyPatches(Goal.KubeletsAt move) {
        return plan.operation() == Plan.Operation.NODES
                && move.nodes().compute() == Compute.MANAGED
                && plan.origin().kubelets().stream()
                        .anyMatch(before -> before.nodes().equals(move.nodes())
                                && before.newest().equals(move.version()));
    }
}
