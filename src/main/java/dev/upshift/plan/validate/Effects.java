package dev.upshift.plan.validate;

import static dev.upshift.plan.validate.Consequences.versionOf;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Version;
import dev.upshift.model.aws.AddonVersion;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.plan.Action;
import dev.upshift.plan.ControllerChange;
import dev.upshift.plan.Goal;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.Origin;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;
import dev.upshift.plan.VersionGoalVisitor;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Computes the versions that a plan gives the control plane, each node set and each add-on over time. */
final class Effects {
    private final Plan plan;
    private final StepGraph graph;
    private final Timeline<KubeVersion> controlPlane;
    private final Map<NodeSet, Timeline<KubeVersion>> oldestKubelets = new LinkedHashMap<>();
    private final Map<String, Timeline<Origin.InstalledAddon>> addons = new LinkedHashMap<>();
    private final Map<String, Map<Version, AddonVersion>> offers = new HashMap<>();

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
        for (AddonVersion offer : origin.builds()) {
            offers.computeIfAbsent(offer.addon(), unused -> new TreeMap<>()).put(offer.version(), offer);
        }
        for (Origin.InstalledAddon addon : origin.addons()) {
            addons.put(addon.name(), new Timeline<>("add-on " + addon.name(), addon, graph));
        }
        for (Step step : plan.steps()) {
            Goal version = versionOf(step).orElse(null);
            if (version != null && !version.accept(new Recorder(this, step, violations))) {
                violations.add(
                        step.id(),
                        version,
                        "something that the cluster has",
                        "no such thing in the cluster state that the plan recorded");
            }
        }
    }

    /** Records a step's version in the timeline of its subject. Answers false if the cluster has no such subject. */
    private record Recorder(Effects effects, Step step, Violations violations) implements VersionGoalVisitor<Boolean> {
        @Override
        public Boolean controlPlaneAt(Goal.ControlPlaneAt goal) {
            effects.controlPlane.write(step, goal.version(), violations);
            return true;
        }

        @Override
        public Boolean kubeletsAt(Goal.KubeletsAt goal) {
            Timeline<KubeVersion> nodes = effects.oldestKubelets.get(goal.nodes());
            if (nodes != null) {
                nodes.write(step, goal.version(), violations);
            }
            return nodes != null;
        }

        @Override
        public Boolean addonAt(Goal.AddonAt goal) {
            Timeline<Origin.InstalledAddon> addon = effects.addons.get(goal.name());
            if (addon != null) {
                boolean managed = addon.atEnd().managed() || step.action() instanceof Action.AdoptAddon;
                addon.write(step, new Origin.InstalledAddon(goal.name(), goal.version(), managed), violations);
            }
            return addon != null;
        }

        @Override
        public Boolean condition(Goal.Condition goal) {
            return false;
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
        for (Action change : temporaryChangesFor(step)) {
            // Unlike a node group, an empty NodePool has no version: its next nodes get the control plane's.
            if (change instanceof ControllerChange.SetPoolEmpty pool && pool.empty()) {
                running.remove(oldestKubelets.get(NodeSet.karpenterPool(pool.nodePool())));
            }
        }
        return running;
    }

    /** Returns the temporary changes that are in place because this step needs them. */
    List<Action> temporaryChangesFor(Step step) {
        return plan.brackets().stream()
                .filter(change -> change.body().contains(step.id()))
                .flatMap(change -> graph.step(change.open()).stream())
                .map(Step::action)
                .toList();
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

    /** Returns the versions that EKS offers of an add-on, oldest first. */
    Collection<AddonVersion> offersOf(String addon) {
        return offers.getOrDefault(addon, Map.of()).values();
    }

    Optional<AddonVersion> offer(String addon, Version version) {
        return Optional.ofNullable(offers.getOrDefault(addon, Map.of()).get(version));
    }

    boolean fits(String addon, Version version, KubeVersion cluster) {
        return offer(addon, version).filter(offer -> offer.fits(cluster)).isPresent();
    }
}
