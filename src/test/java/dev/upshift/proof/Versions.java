package dev.upshift.proof;

import static java.util.stream.Collectors.toMap;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.Version;
import dev.upshift.model.aws.UpdateConfig;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.plan.Action;
import dev.upshift.plan.Goal;
import dev.upshift.plan.Origin;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** A cluster reduced to what a plan changes, between two steps. */
record Versions(
        KubeVersion controlPlane,
        Map<NodeSet, KubeVersion> kubelets,
        Map<String, Version> addons,
        Map<String, Boolean> managed,
        Map<String, UpdateConfig> configs) {

    static Versions of(Origin origin) {
        return new Versions(
                origin.version(),
                origin.kubelets().stream().collect(toMap(Origin.Kubelets::nodes, Origin.Kubelets::oldest)),
                origin.addons().stream().collect(toMap(Origin.InstalledAddon::name, Origin.InstalledAddon::version)),
                origin.addons().stream().collect(toMap(Origin.InstalledAddon::name, Origin.InstalledAddon::managed)),
                origin.nodegroups().stream().collect(toMap(Origin.Group::name, Origin.Group::updateConfig)));
    }

    static Optional<Goal> aimOf(Action action) {
        if (action instanceof Action.UpgradeControlPlane hop) {
            return Optional.of(new Goal.ControlPlaneAt(hop.to()));
        } else if (action instanceof Action.RollNodegroup roll) {
            return Optional.of(new Goal.KubeletsAt(NodeSet.nodegroup(roll.name()), roll.to()));
        } else if (action instanceof Action.RestartWorkload restart) {
            return Optional.of(new Goal.KubeletsAt(NodeSet.fargate(restart.workload()), restart.to()));
        } else if (action instanceof Action.AwaitNodes await) {
            return Optional.of(new Goal.KubeletsAt(await.nodes(), await.to()));
        } else if (action instanceof Action.UpdateAddon update) {
            return Optional.of(new Goal.AddonAt(update.name(), update.to()));
        } else if (action instanceof Action.AdoptAddon adopt) {
            return Optional.of(new Goal.AddonAt(adopt.name().addonName(), adopt.to()));
        }
        return action instanceof Action.Handoff handoff ? Optional.of(handoff.goal()) : Optional.empty();
    }

    Versions after(Action action) {
        if (action instanceof Action.SetUpdateConfig set) {
            return new Versions(controlPlane, kubelets, addons, managed, with(configs, set.nodegroup(), set.to()));
        }
        Goal aim = aimOf(action).orElse(null);
        if (aim instanceof Goal.ControlPlaneAt hop) {
            return new Versions(hop.version(), kubelets, addons, managed, configs);
        }
        if (aim instanceof Goal.KubeletsAt move) {
            return new Versions(controlPlane, with(kubelets, move.nodes(), move.version()), addons, managed, configs);
        }
        if (aim instanceof Goal.AddonAt addon) {
            Map<String, Boolean> adopted =
                    action instanceof Action.AdoptAddon ? with(managed, addon.name(), true) : managed;
            return new Versions(controlPlane, kubelets, with(addons, addon.name(), addon.version()), adopted, configs);
        }
        return this;
    }

    /** Where the thing that the goal is about stands now. */
    Goal actual(Goal goal) {
        if (goal instanceof Goal.KubeletsAt nodes) {
            return new Goal.KubeletsAt(nodes.nodes(), kubelets.get(nodes.nodes()));
        }
        if (goal instanceof Goal.AddonAt addon) {
            return new Goal.AddonAt(addon.name(), addons.get(addon.name()));
        }
        return new Goal.ControlPlaneAt(controlPlane);
    }

    private static <K, V> Map<K, V> with(Map<K, V> map, K key, V value) {
        Map<K, V> changed = new HashMap<>(map);
        changed.put(key, value);
        return changed;
    }
}
