package dev.upshift.plan.validate;

import static dev.upshift.plan.validate.Consequences.versionOf;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Version;
import dev.upshift.model.aws.AddonVersion;
import dev.upshift.plan.Action;
import dev.upshift.plan.Goal;
import dev.upshift.plan.Origin;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;
import java.util.Comparator;
import java.util.Optional;

/**
 * Checks that each add-on version is compatible before and after a control plane upgrade, or is updated right after it,
 * and that no add-on is downgraded.
 */
record AddonRules(Plan plan, Effects effects, Violations violations) {

    void check() {
        for (Step step : plan.steps()) {
            versionOf(step, Goal.AddonAt.class).ifPresent(update -> checkUpdate(step, update));
            versionOf(step, Goal.ControlPlaneAt.class).ifPresent(upgrade -> checkUpgrade(step, upgrade.version()));
            if (needsFittingAddons(step)) {
                checkUpdatedSinceLastUpgrade(step);
            }
        }
    }

    private void checkUpdate(Step step, Goal.AddonAt update) {
        Timeline<Origin.InstalledAddon> addon = effects.addon(update.name());
        Origin.InstalledAddon installed = addon.before(step);
        if (step.action() instanceof Action.UpdateAddon && !installed.managed()) {
            violations.add(step.id(), addon, "an add-on that EKS manages", "a self-managed one");
        }
        if (step.action() instanceof Action.AdoptAddon && installed.managed()) {
            violations.add(step.id(), addon, "a self-managed add-on to adopt", "one that EKS manages");
        }
        Version from = installed.version();
        if (from != null && update.version().isBefore(from)) {
            violations.add(step.id(), addon, from + " or newer", "a downgrade to " + update.version());
        }
        for (KubeVersion cluster : effects.controlPlane().during(step)) {
            if (!effects.fits(update.name(), update.version(), cluster)) {
                violations.add(step.id(), addon, "an add-on version that EKS offers for " + cluster, update.version());
            }
            if (from != null && DefaultAddon.VPC_CNI.is(update.name())) {
                checkNoMinorSkipped(step, update, from, cluster);
            }
        }
    }

    private void checkNoMinorSkipped(Step step, Goal.AddonAt update, Version from, KubeVersion cluster) {
        Comparator<Version> byMinor = Comparator.comparingInt(Version::major).thenComparingInt(Version::minor);
        effects.offersOf(update.name()).stream()
                .filter(offer -> offer.fits(cluster))
                .map(AddonVersion::version)
                .filter(version -> byMinor.compare(from, version) < 0 && byMinor.compare(version, update.version()) < 0)
                .findFirst()
                .ifPresent(skipped -> violations.add(
                        step.id(),
                        effects.addon(update.name()),
                        "one minor version at a time, through " + skipped,
                        "an update from " + from + " to " + update.version()));
    }

    private void checkUpgrade(Step step, KubeVersion to) {
        KubeVersion from = effects.controlPlane().before(step);
        effects.addons().forEach((name, addon) -> {
            for (Origin.InstalledAddon installed : addon.during(step)) {
                Version version = installed.version();
                if (version == null) {
                    violations.add(
                            step.id(),
                            addon,
                            "adoption or a manual step before the control plane upgrade",
                            "an unknown version");
                } else if (!effects.fits(name, version, from) || !effects.fits(name, version, to)) {
                    String expected =
                            "an add-on version that is compatible with both " + from + " and " + to + ", such as ";
                    bridge(name, version, from, to)
                            .ifPresent(bridge -> violations.add(step.id(), addon, expected + bridge, version));
                }
            }
        });
    }

    /**
     * Finds an add-on version that is compatible with both Kubernetes versions and could be installed before the
     * upgrade. The VPC CNI can reach any of them through the minor versions in between. kube-proxy can use only those
     * within the version skew policy for both.
     */
    private Optional<Version> bridge(String addon, Version installed, KubeVersion from, KubeVersion to) {
        return effects.offersOf(addon).stream()
                .filter(offer -> offer.fits(from) && offer.fits(to))
                .map(AddonVersion::version)
                .filter(version -> version.isAtLeast(installed))
                .filter(version -> !DefaultAddon.KUBE_PROXY.is(addon) || keepsSkew(version.asKubeVersion(), from, to))
                .findFirst();
    }

    private static boolean keepsSkew(KubeVersion proxy, KubeVersion from, KubeVersion to) {
        return !proxy.isAfter(from) && proxy.minorsBehind(to) <= SkewRules.MOST_MINORS_BEHIND;
    }

    /**
     * Add-ons must be compatible at control plane upgrades, at node replacements that Upshift starts, and at the end of
     * a stage, where the cluster may stay for weeks.
     */
    private boolean needsFittingAddons(Step step) {
        boolean updatesEmptyGroup = plan.goesOffline() && step.action() instanceof Action.RollNodegroup;
        if (step.action() instanceof Action.AwaitNodes || updatesEmptyGroup) {
            return false;
        }
        return step.action() instanceof Action.Verify
                || versionOf(step)
                        .filter(write -> !(write instanceof Goal.AddonAt))
                        .isPresent();
    }

    private void checkUpdatedSinceLastUpgrade(Step step) {
        KubeVersion cluster = effects.controlPlane().before(step);
        if (cluster.equals(plan.origin().version())) {
            return;
        }
        effects.addons().forEach((name, addon) -> {
            for (Origin.InstalledAddon installed : addon.during(step)) {
                Version version = installed.version();
                // If the add-on's versions could not be read, the plan says so, and confirming the plan accepts that.
                if (version != null && !effects.offersOf(name).isEmpty() && !effects.fits(name, version, cluster)) {
                    violations.add(
                            step.id(),
                            addon,
                            "an update to an add-on version for " + cluster + " before this step",
                            version);
                }
            }
        });
    }
}
