package dev.upshift.plan.validate;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.plan.Action;
import dev.upshift.plan.ControllerChange;
import dev.upshift.plan.Goal;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.Origin;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Computes the versions that a plan gives the control plane, each node set and each add-on over time. */
final class Effects {
    private final Plan plan;
    private final StepGraph graph;
    private final Timeline<KubeVersion> controlPlane;
    private final Map<NodeSet, Timeline<KubeVersion>> oldestKubelets = new LinkedHashMap<>();
    private final Map<String, Timeline<Origin.InstalledAddon>> addons = new LinkedHashMap<>();

    /** Reports writers that are not ordered, and writes to things that the origin does not have. */
    Effects(Plan plan, StepGraph graph, Violations violations) {
        this.plan = plan;
        this.graph = graph;
        Origin origin = plan.origin();
        controlPlane = new Timeline<>("the control plane", origin.version(), graph);
        for (Origin.Kubelets set : origin.kubelets()) {
            oldestKubelets.put(set.nodes(), new Timeline<>(set.nodes().toString(), set.oldest(), graph));
        }
        for (Origin.Group group : origin.nodegroups()) {
            oldestKubelets.computeIfAbsent(
                    NodeSet.nodegroup(group.name()), set -> new Timeline<>(set.toString(), group.version(), graph));
        }
        plan.actions(MigrationAction.CreateNodegroup.class)
                .forEach(creation -> oldestKubelets.computeIfAbsent(
                        NodeSet.nodegroup(creation.name()),
                        set -> new Timeline<>(set.toString(), creation.version(), graph)));
        for (Origin.InstalledAddon addon : origin.addons()) {
            addons.put(addon.name(), new Timeline<>("add-on " + addon.name(), addon, graph));
        }
        for (Step step : plan.steps()) {
            Write.of(step).ifPresent(write -> add(step, write, violations));
        }
    }

    private void add(Step step, Goal write, Violations violations) {
        if (write instanceof Goal.ControlPlaneAt hop) {
            controlPlane.write(step, hop.version(), violations);
        } else if (write instanceof Goal.KubeletsAt move && oldestKubelets.containsKey(move.nodes())) {
            oldestKubelet(move.nodes()).write(step, move.version(), violations);
        } else if (write instanceof Goal.AddonAt update && addons.containsKey(update.name())) {
            Timeline<Origin.InstalledAddon> addon = addon(update.name());
            boolean managed = addon.atEnd().managed() || step.action() instanceof Action.AdoptAddon;
            addon.write(step, new Origin.InstalledAddon(update.name(), update.version(), managed), violations);
        } else {
            violations.add(
                    step.id(),
                    write,
                    "something that the cluster has",
                    "no such thing in the cluster state that the plan recorded");
        }
    }

    Timeline<KubeVersion> controlPlane() {
        return controlPlane;
    }

    Map<NodeSet, Timeline<KubeVersion>> oldestKubelets() {
        return oldestKubelets;
    }

    /** Returns the kubelet versions of the node sets that may still exist during the step. */
    List<Timeline<KubeVersion>> kubeletsDuring(Step step) {
        List<Timeline<KubeVersion>> running =
                new ArrayList<>(kubeletsUnless(deletion -> graph.precedes(deletion, step)));
        plan.brackets().stream()
                .filter(change -> change.body().contains(step.id()))
                .flatMap(change -> graph.step(change.open()).stream())
                .forEach(open -> {
                    // Unlike a node group, an empty NodePool has no version: its next nodes get the control plane's.
                    if (open.action() instanceof ControllerChange.SetPoolEmpty pool && pool.empty()) {
                        running.remove(oldestKubelets.get(NodeSet.karpenterPool(pool.nodePool())));
                    }
                });
        return running;
    }

    List<Timeline<KubeVersion>> kubeletsAtEnd() {
        return kubeletsUnless(deletion -> true);
    }

    private List<Timeline<KubeVersion>> kubeletsUnless(Predicate<Step> deletionCounts) {
        Set<ObjectRef> gone = plan.steps().stream()
                .filter(deletionCounts)
                .flatMap(step -> step.deletes().stream())
                .collect(Collectors.toSet());
        return oldestKubelets.entrySet().stream()
                .filter(set -> !gone.contains(set.getKey().ref()))
                .map(Map.Entry::getValue)
                .toList();
    }

    Timeline<KubeVersion> oldestKubelet(NodeSet nodes) {
        return Objects.requireNonNull(oldestKubelets.get(nodes));
    }

    Map<String, Timeline<Origin.InstalledAddon>> addons() {
        return addons;
    }

    Timeline<Origin.InstalledAddon> addon(String name) {
        return Objects.requireNonNull(addons.get(name));
    }
}
