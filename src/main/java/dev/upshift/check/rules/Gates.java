package dev.upshift.check.rules;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.upshift.check.Evidence;
import dev.upshift.check.Goals;
import dev.upshift.check.Hop;
import dev.upshift.check.Provisions;
import dev.upshift.check.Roll;
import dev.upshift.check.drain.NodePoolCannotLaunch;
import dev.upshift.check.fit.SurgeDoesNotFit;
import dev.upshift.check.rollback.RollbackConditions;
import dev.upshift.check.rollback.RollbackReadiness;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Version;
import dev.upshift.model.aws.UpdateConfig;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.Inventory;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.plan.Action;
import dev.upshift.plan.Consent;
import dev.upshift.plan.ControllerChange;
import dev.upshift.plan.Direction;
import dev.upshift.plan.Goal;
import dev.upshift.plan.Move;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Asks the rules about a plan's steps: one as it is about to start, or all of them ahead of time. */
public final class Gates {
    private final Plan plan;
    private final Set<String> plannedAddons;

    public Gates(Plan plan) {
        this.plan = plan;
        plannedAddons = plan.steps().stream()
                .flatMap(step -> step.action().aim().stream())
                .flatMap(goal -> goal instanceof Goal.AddonAt addon ? Stream.of(addon.name()) : Stream.empty())
                .collect(toUnmodifiableSet());
    }

    public static boolean guards(Step step) {
        if (step.action() instanceof Move move) {
            return MoveGates.guards(move);
        }
        boolean changesNodesOrControlPlane = step.action()
                .aim()
                .filter(goal -> !(goal instanceof Goal.AddonAt))
                .isPresent();
        return emptiesGroup(step)
                || (changesNodesOrControlPlane
                        && !(step.action() instanceof Action.AwaitNodes await
                                && await.nodes().compute() == Compute.AUTO_MODE));
    }

    private static boolean emptiesGroup(Step step) {
        return (step.action() instanceof Action.ScaleNodegroup scale && scale.empties())
                || (step.action() instanceof ControllerChange.SetPoolEmpty pool && pool.empty());
    }

    /** The parts that the rules of this step's gate look at. */
    public static List<Inventory.Part> inventoryFor(Step step) {
        return emptiesGroup(step)
                        || step.action()
                                .aim()
                                .filter(Goal.ControlPlaneAt.class::isInstance)
                                .isPresent()
                ? List.of(Inventory.Part.values())
                : List.of(Inventory.Part.WEBHOOKS, Inventory.Part.AUTOSCALERS, Inventory.Part.NODES);
    }

    /** The steps that this one needs have run, so the evidence shows their effects. */
    public List<Finding> before(Step step, Evidence evidence) {
        if (emptiesGroup(step)) {
            // What would stop a hop must be found while the cluster still serves.
            List<Step> unfinished = plan.steps().stream()
                    .filter(later -> emptiesGroup(later)
                            || later.action()
                                    .aim()
                                    .flatMap(goal -> Goals.shortfall(goal, evidence))
                                    .isPresent())
                    .toList();
            return ahead(unfinished, evidence);
        }
        Provisions provisions = new Provisions(Map.of(), Map.of(), plannedAddons);
        List<Finding> found = Rules.distinct(
                Stream.concat(judge(step, provisions, evidence).stream(), nodePoolsAfter(step, provisions, evidence)));
        // By now the reservation is part of what the quota counts as used.
        boolean reserved = isBracketedBy(step, action -> action instanceof Action.ReserveCapacity);
        return reserved ? without(Set.of(SurgeDoesNotFit.QUOTA), found) : found;
    }

    /**
     * A wait for Karpenter has no gate, so its NodePools are asked before the control plane moves. A NodePool can be at
     * its limit just while a node is being replaced, so the gate waits for a while.
     */
    private Stream<Finding> nodePoolsAfter(Step step, Provisions provisions, Evidence evidence) {
        if (!(step.action() instanceof Action.UpgradeControlPlane)) {
            return Stream.empty();
        }
        return plan.stepsOf(step.stage()).stream()
                .flatMap(later -> later.action() instanceof Action.AwaitNodes await ? Stream.of(await) : Stream.empty())
                .filter(await -> !evidence.nodesOf(await.nodes()).isEmpty())
                .flatMap(await -> new NodePoolCannotLaunch()
                        .beforeRoll(new Roll(await.nodes(), await.to(), false, false, provisions), evidence))
                .filter(Finding::blocks)
                .map(finding -> Finding.blocker(finding.rule())
                        .about(requireNonNull(finding.object()))
                        .mayPass()
                        .saying(finding.summary(), finding.fix()));
    }

    /**
     * What the gates of these steps would find, were each to run after those before it. What may pass by itself only
     * warns: the gate will wait for it when the time comes.
     */
    public List<Finding> ahead(List<Step> steps, Evidence evidence) {
        Map<NodeSet, KubeVersion> kubelets = new HashMap<>();
        Map<String, Version> addons = new HashMap<>();
        Map<String, Version> components = new HashMap<>();
        Provisions soFar = new Provisions(kubelets, addons, plannedAddons, components);
        List<Finding> found = new ArrayList<>();
        for (Step step : steps) {
            found.addAll(judge(step, soFar, evidence));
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
        return Rules.distinct(found.stream()
                .map(finding -> finding.mayPass() || isCuredByReplacing(finding) ? finding.softened() : finding));
    }

    /** EKS's insight about Amazon Linux 2 is refreshed before the hop, when the plan has replaced those groups. */
    private boolean isCuredByReplacing(Finding finding) {
        ObjectRef object = finding.object();
        return object != null
                && object.kind().equals("Insight")
                && object.name().contains("Amazon Linux 2")
                && plan.actions(Move.CreateNodegroup.class).findAny().isPresent();
    }

    private List<Finding> judge(Step step, Provisions provisions, Evidence evidence) {
        if (step.action() instanceof Move move) {
            return new MoveGates(plan).judge(move, provisions, evidence);
        }
        if (!guards(step) || emptiesGroup(step)) {
            return List.of();
        }
        Goal goal = step.action().aim().orElseThrow();
        if (goal instanceof Goal.KubeletsAt kubelets) {
            boolean handedOff = step.action() instanceof Action.Handoff;
            return judgeRoll(
                    step,
                    new Roll(kubelets.nodes(), kubelets.version(), isConsented(step.action()), handedOff, provisions),
                    evidence);
        }
        KubeVersion to = ((Goal.ControlPlaneAt) goal).version();
        boolean forced = plan.consents().contains(new Consent(Consent.Kind.FORCE_INSIGHTS, to.toString()));
        Hop hop = new Hop(to, forced, provisions);
        if (plan.direction() == Direction.DOWN) {
            return RollbackReadiness.beforeControlPlane(hop, evidence);
        }
        if (!plan.goesOffline()) {
            return Rules.beforeHop(hop, evidence);
        }
        boolean isDown =
                evidence.snapshot().kubernetes().nodes().stream().noneMatch(node -> node.ready() && !node.cordoned());
        return isDown
                ? Rules.beforeHopWithoutNodes(withComponentsAtTheEnd(hop), evidence)
                : Rules.beforeHop(withComponentsAtTheEnd(hop), evidence);
    }

    /** During an outage nothing runs, so what counts is the release that each has once the plan is over. */
    private Hop withComponentsAtTheEnd(Hop hop) {
        Map<String, Version> components = new HashMap<>();
        plan.steps()
                .forEach(step ->
                        step.upgrades().ifPresent(upgraded -> components.put(upgraded.name(), upgraded.version())));
        Provisions given = hop.provisions();
        return new Hop(
                hop.to(),
                hop.force(),
                new Provisions(given.kubelets(), given.addons(), given.plannedAddons(), components));
    }

    private List<Finding> judgeRoll(Step step, Roll roll, Evidence evidence) {
        if (plan.goesOffline()) {
            return Rules.beforeOfflineRoll(roll, evidence);
        }
        List<Finding> found = new ArrayList<>(Rules.beforeRoll(roll, evidence));
        if (plan.direction() == Direction.DOWN) {
            // Nodes that went back for a control plane that cannot follow were replaced for nothing.
            found.addAll(RollbackConditions.unmet(evidence));
        }
        boolean minimal = isBracketedBy(
                step,
                action -> action instanceof Action.SetUpdateConfig change
                        && change.to().strategy() == UpdateConfig.Strategy.MINIMAL);
        return minimal ? without(Set.of(SurgeDoesNotFit.QUOTA, SurgeDoesNotFit.ADDRESSES), found) : found;
    }

    private boolean isBracketedBy(Step step, Predicate<Action> opening) {
        return plan.brackets().stream()
                .filter(bracket -> bracket.body().contains(step.id()))
                .flatMap(bracket -> plan.step(bracket.open()).stream())
                .map(Step::action)
                .anyMatch(opening);
    }

    private static List<Finding> without(Set<String> rules, List<Finding> findings) {
        return findings.stream()
                .filter(finding -> !rules.contains(finding.rule()))
                .toList();
    }

    private boolean isConsented(Action action) {
        if (action instanceof Action.RestartWorkload restart) {
            return plan.consents()
                    .contains(new Consent(
                            Consent.Kind.ALLOW_RESTART, restart.workload().path()));
        }
        return action instanceof Action.RollNodegroup roll && roll.force();
    }
}
