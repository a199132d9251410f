package dev.upshift.check.rules;

import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.upshift.check.Evidence;
import dev.upshift.check.Goals;
import dev.upshift.check.NodeReplacement;
import dev.upshift.check.ProjectedVersions;
import dev.upshift.check.Rule.Situation;
import dev.upshift.check.drain.NodePoolCannotLaunch;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Version;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.Inventory;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.plan.Action;
import dev.upshift.plan.ControllerChange;
import dev.upshift.plan.Gate;
import dev.upshift.plan.Goal;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.OutageWebhooks;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Runs the gate of a plan's step, which is the set of safety checks made immediately before it. It can also run all the
 * gates ahead of time.
 */
public final class Gates {
    private final Plan plan;
    private final Set<String> plannedAddons;

    public Gates(Plan plan) {
        this.plan = plan;
        plannedAddons =
                aims(plan.steps(), Goal.AddonAt.class).map(Goal.AddonAt::name).collect(toUnmodifiableSet());
    }

    /** The parts that the rules of this step's gate look at. */
    public static List<Inventory.Part> inventoryFor(Step step) {
        return step.gate() instanceof Gate.Outage || step.gate() instanceof Gate.ControlPlane
                ? List.of(Inventory.Part.values())
                : List.of(Inventory.Part.WEBHOOKS, Inventory.Part.AUTOSCALERS, Inventory.Part.NODES);
    }

    /** The steps that this one needs have run, so the evidence shows their effects. */
    public List<Finding> before(Step step, Evidence evidence) {
        if (step.gate() instanceof Gate.Outage) {
            // Anything that would block the control plane upgrade must be found before the outage begins.
            Predicate<Step> isLeft = later -> later.gate() instanceof Gate.Outage || fallsShort(later, evidence);
            return ahead(plan.steps().stream().filter(isLeft).toList(), evidence);
        }
        boolean reserved = GateRules.isInsideChange(plan, step, Action.ReserveCapacity.class::isInstance);
        GateRules rules = new GateRules(
                plan,
                ProjectedVersions.updating(plannedAddons),
                reserved ? Set.of(Situation.SURGE_RESERVED) : Set.of(),
                evidence);
        return Rules.distinct(
                Stream.of(rules.of(step).stream(), nodePoolsAfter(step, evidence), driftStartedBy(step, rules))
                        .flatMap(Function.identity()));
    }

    private static boolean fallsShort(Step step, Evidence evidence) {
        return step.action()
                .aim()
                .flatMap(goal -> Goals.shortfall(goal, evidence))
                .isPresent();
    }

    /** Once the managed nodes are all cordoned, the outage has begun, and stopping would only make it longer. */
    private List<Finding> newWebhooks(Evidence evidence) {
        boolean serves = evidence.snapshot().kubernetes().nodes().stream()
                .anyMatch(node -> node.compute() == Compute.MANAGED && !node.cordoned());
        return serves ? new OutageWebhooks(evidence.snapshot(), evidence.catalog()).missingFrom(plan) : List.of();
    }

    /** Karpenter does not wait for Upshift, so its replacement of nodes is judged at the step that starts it. */
    private Stream<Finding> driftStartedBy(Step step, GateRules rules) {
        if (step.gate() instanceof Gate.Drift drift && plan.step(step.id()).isEmpty()) {
            return afterInheritedHold(step, drift.nodePool(), rules);
        }
        return plan.stepsOf(step.stage()).stream()
                .filter(later -> starterOf(later).map(Step::id).equals(Optional.of(step.id())))
                .filter(later -> fallsShort(later, rules.evidence()))
                .flatMap(later -> rules.of(later).stream());
    }

    /** The hold is that of a superseded plan, so this plan may have no step that waits for the nodes. */
    private Stream<Finding> afterInheritedHold(Step step, NodeSet pool, GateRules rules) {
        KubeVersion to = aims(plan.stepsOf(step.stage()), Goal.KubeletsAt.class)
                .filter(goal -> goal.nodes().equals(pool))
                .map(Goal.KubeletsAt::version)
                .findFirst()
                .orElse(rules.evidence().version());
        return rules.evidence().nodesOf(pool).stream()
                        .allMatch(node -> node.kubelet().equals(to))
                ? Stream.empty()
                : rules.ofNodes(step, Gate.NodeUpdate.neverForced(new Goal.KubeletsAt(pool, to)), 0).stream();
    }

    private static <G extends Goal> Stream<G> aims(List<Step> steps, Class<G> kind) {
        return steps.stream()
                .flatMap(step -> step.action().aim().stream())
                .filter(kind::isInstance)
                .map(kind::cast);
    }

    /** For a wait for Karpenter: the release of its NodePool's hold, or without one the change of the control plane. */
    private Optional<Step> starterOf(Step step) {
        if (!(step.action() instanceof Action.AwaitNodes await)
                || await.nodes().compute() != Compute.KARPENTER
                || plan.goesOffline()) {
            return Optional.empty();
        }
        return plan.stepsOf(step.stage()).stream()
                .takeWhile(earlier -> !earlier.id().equals(step.id()))
                .filter(earlier -> earlier.gate() instanceof Gate.Drift drift
                        ? drift.nodePool().equals(await.nodes())
                        : earlier.gate() instanceof Gate.ControlPlane)
                .reduce((earlier, later) -> later);
    }

    /**
     * A NodePool that cannot launch nodes is found before the control plane moves, even if its drift is held. It can be
     * at its limit just while a node is being replaced, so the gate waits for a while.
     */
    private Stream<Finding> nodePoolsAfter(Step step, Evidence evidence) {
        if (!(step.action() instanceof Action.UpgradeControlPlane)) {
            return Stream.empty();
        }
        return plan.stepsOf(step.stage()).stream()
                .flatMap(later -> later.action(Action.AwaitNodes.class).stream())
                .filter(await -> !evidence.nodesOf(await.nodes()).isEmpty())
                .flatMap(await -> new NodePoolCannotLaunch()
                        .beforeReplacement(NodeReplacement.of(await.nodes(), await.to()), evidence))
                .filter(Finding::blocks)
                .map(Finding::passing);
    }

    /**
     * What the gates of these steps would find, were each to run after those before it. What may pass by itself only
     * warns: the gate will wait for it when the time comes.
     */
    public List<Finding> ahead(List<Step> steps, Evidence evidence) {
        Map<NodeSet, KubeVersion> kubelets = new HashMap<>();
        Map<String, Version> addons = new HashMap<>();
        Map<String, Version> components = new HashMap<>();
        ProjectedVersions soFar = new ProjectedVersions(kubelets, addons, plannedAddons, components);
        boolean replaces =
                plan.actions(MigrationAction.CreateNodegroup.class).findAny().isPresent();
        GateRules rules =
                new GateRules(plan, soFar, replaces ? Set.of(Situation.NODEGROUPS_TO_REPLACE) : Set.of(), evidence);
        List<Finding> found = new ArrayList<>();
        if (steps.stream()
                .anyMatch(step -> step.gate() instanceof Gate.Outage
                        && plan.openedBy(step).isPresent())) {
            found.addAll(newWebhooks(evidence));
        }
        for (Step step : steps) {
            // No gate is left to stop a replacement that Karpenter has been allowed to begin.
            boolean underWay =
                    starterOf(step).filter(starter -> !steps.contains(starter)).isPresent();
            rules.of(step).forEach(finding -> found.add(underWay ? finding.softened() : finding));
            step.upgrades().ifPresent(upgraded -> components.put(upgraded.name(), upgraded.version()));
            plan.origin().nodegroups().stream()
                    .map(group -> NodeSet.nodegroup(group.name()))
                    .filter(group -> step.deletes().equals(Optional.of(group.ref())))
                    .forEach(gone -> kubelets.put(gone, plan.to()));
            Goal goal = step.action().aim().orElse(null);
            if (goal instanceof Goal.KubeletsAt moved) {
                kubelets.put(moved.nodes(), moved.version());
            } else if (step.action() instanceof Action.ScaleWorkload stop && stop.replicas() == 0) {
                kubelets.put(NodeSet.fargate(stop.workload()), plan.to());
            } else if (step.action() instanceof ControllerChange.SetPoolEmpty pool) {
                kubelets.put(NodeSet.karpenterPool(pool.nodePool()), plan.to());
            } else if (goal instanceof Goal.AddonAt moved) {
                addons.put(moved.name(), moved.version());
            }
        }
        return Rules.distinct(found.stream().map(finding -> finding.mayPass() ? finding.softened() : finding));
    }
}
