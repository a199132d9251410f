package dev.upshift.check.rules;

import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.upshift.check.ControlPlaneMove;
import dev.upshift.check.Evidence;
import dev.upshift.check.Goals;
import dev.upshift.check.NodeReplacement;
import dev.upshift.check.ProjectedVersions;
import dev.upshift.check.drain.NodePoolCannotLaunch;
import dev.upshift.check.fit.SurgeDoesNotFit;
import dev.upshift.check.rollback.RollbackConditions;
import dev.upshift.check.rollback.RollbackReadiness;
import dev.upshift.check.rollback.RollbackRolls;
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
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.OutageWebhooks;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Precautions.Gate;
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
        plannedAddons = plan.steps().stream()
                .flatMap(step -> step.action().aim().stream())
                .flatMap(goal -> goal instanceof Goal.AddonAt addon ? Stream.of(addon.name()) : Stream.empty())
                .collect(toUnmodifiableSet());
    }

    public static boolean guards(Step step) {
        return step.gate() != Gate.NONE;
    }

    /** A drain makes many changes, and between them its gate would find the pods that it is moving. */
    public static boolean guardsOncePerRun(Step step) {
        return step.action() instanceof MigrationAction.DrainNodes;
    }

    private static boolean emptiesGroup(Step step) {
        return step.gate() == Gate.OUTAGE;
    }

    /** The parts that the rules of this step's gate look at. */
    public static List<Inventory.Part> inventoryFor(Step step) {
        return emptiesGroup(step) || step.gate() == Gate.CONTROL_PLANE
                ? List.of(Inventory.Part.values())
                : List.of(Inventory.Part.WEBHOOKS, Inventory.Part.AUTOSCALERS, Inventory.Part.NODES);
    }

    /** The steps that this one needs have run, so the evidence shows their effects. */
    public List<Finding> before(Step step, Evidence evidence) {
        if (emptiesGroup(step)) {
            // Anything that would block the control plane upgrade must be found before the outage begins.
            List<Step> unfinished = plan.steps().stream()
                    .filter(later -> emptiesGroup(later)
                            || later.action()
                                    .aim()
                                    .flatMap(goal -> Goals.shortfall(goal, evidence))
                                    .isPresent())
                    .toList();
            return ahead(unfinished, evidence);
        }
        ProjectedVersions provisions = new ProjectedVersions(Map.of(), Map.of(), plannedAddons);
        List<Finding> found = Rules.distinct(Stream.of(
                        judge(step, provisions, evidence).stream(),
                        nodePoolsAfter(step, provisions, evidence),
                        driftStartedBy(step, provisions, evidence))
                .flatMap(Function.identity()));
        // By now the reservation is part of what the quota counts as used.
        boolean reserved = isInsideChange(step, action -> action instanceof Action.ReserveCapacity);
        return reserved ? without(Set.of(SurgeDoesNotFit.QUOTA), found) : found;
    }

    /** Once the managed nodes are all cordoned, the outage has begun, and stopping would only make it longer. */
    private List<Finding> newWebhooks(Evidence evidence) {
        boolean serves = evidence.snapshot().kubernetes().nodes().stream()
                .anyMatch(node -> node.compute() == Compute.MANAGED && !node.cordoned());
        return serves ? new OutageWebhooks(evidence.snapshot(), evidence.catalog()).missingFrom(plan) : List.of();
    }

    /** Karpenter does not wait for Upshift, so its replacement of nodes is judged at the step that starts it. */
    private Stream<Finding> driftStartedBy(Step step, ProjectedVersions provisions, Evidence evidence) {
        if (step.action() instanceof ControllerChange.SetDriftHold hold
                && plan.step(step.id()).isEmpty()) {
            return afterInheritedHold(step, NodeSet.karpenterPool(hold.nodePool()), provisions, evidence);
        }
        return plan.stepsOf(step.stage()).stream()
                .filter(later -> starterOf(later).map(Step::id).equals(Optional.of(step.id())))
                .filter(later -> later.action()
                        .aim()
                        .flatMap(goal -> Goals.shortfall(goal, evidence))
                        .isPresent())
                .flatMap(later -> judge(later, provisions, evidence).stream());
    }

    /** The hold is that of a superseded plan, so this plan may have no step that waits for the nodes. */
    private Stream<Finding> afterInheritedHold(
            Step step, NodeSet pool, ProjectedVersions provisions, Evidence evidence) {
        KubeVersion to = plan.stepsOf(step.stage()).stream()
                .flatMap(later -> later.action().aim().orElse(null) instanceof Goal.KubeletsAt goal
                                && goal.nodes().equals(pool)
                        ? Stream.of(goal.version())
                        : Stream.empty())
                .findFirst()
                .orElse(evidence.version());
        return evidence.nodesOf(pool).stream().allMatch(node -> node.kubelet().equals(to))
                ? Stream.empty()
                : judgeRoll(step, new NodeReplacement(pool, to, false, false, provisions), evidence).stream();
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
                .filter(earlier -> earlier.action() instanceof ControllerChange.SetDriftHold hold
                        ? !hold.held() && hold.nodePool().equals(await.nodes().name())
                        : earlier.action()
                                .aim()
                                .filter(Goal.ControlPlaneAt.class::isInstance)
                                .isPresent())
                .reduce((earlier, later) -> later);
    }

    /**
     * A NodePool that cannot launch nodes is found before the control plane moves, even if its drift is held. It can be
     * at its limit just while a node is being replaced, so the gate waits for a while.
     */
    private Stream<Finding> nodePoolsAfter(Step step, ProjectedVersions provisions, Evidence evidence) {
        if (!(step.action() instanceof Action.UpgradeControlPlane)) {
            return Stream.empty();
        }
        return plan.stepsOf(step.stage()).stream()
                .flatMap(later -> later.action() instanceof Action.AwaitNodes await ? Stream.of(await) : Stream.empty())
                .filter(await -> !evidence.nodesOf(await.nodes()).isEmpty())
                .flatMap(await -> new NodePoolCannotLaunch()
                        .beforeRoll(new NodeReplacement(await.nodes(), await.to(), false, false, provisions), evidence))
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
        List<Finding> found = new ArrayList<>();
        if (steps.stream()
                .anyMatch(step -> emptiesGroup(step) && plan.openedBy(step).isPresent())) {
            found.addAll(newWebhooks(evidence));
        }
        for (Step step : steps) {
            // No gate is left to stop a replacement that Karpenter has been allowed to begin.
            boolean underWay =
                    starterOf(step).filter(starter -> !steps.contains(starter)).isPresent();
            judge(step, soFar, evidence).forEach(finding -> found.add(underWay ? finding.softened() : finding));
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

    /** EKS's insight about Amazon Linux 2 is refreshed before the upgrade, when those node groups are replaced. */
    private boolean isCuredByReplacing(Finding finding) {
        ObjectRef object = finding.object();
        return object != null
                && object.kind().equals("Insight")
                && object.name().contains("Amazon Linux 2")
                && plan.actions(MigrationAction.CreateNodegroup.class).findAny().isPresent();
    }

    private List<Finding> judge(Step step, ProjectedVersions provisions, Evidence evidence) {
        return switch (step.gate()) {
            // An outage and a release of drift are judged by the steps that follow from them.
            case NONE, OUTAGE, DRIFT -> List.of();
            case PODS -> new MoveGates(plan).judge(step, (MigrationAction) step.action(), provisions, evidence);
            case NODES -> judgeNodes(step, (Goal.KubeletsAt) step.action().aim().orElseThrow(), provisions, evidence);
            case CONTROL_PLANE ->
                judgeControlPlane((Goal.ControlPlaneAt) step.action().aim().orElseThrow(), provisions, evidence);
        };
    }

    private List<Finding> judgeNodes(Step step, Goal.KubeletsAt goal, ProjectedVersions provisions, Evidence evidence) {
        boolean manual = step.action() instanceof Action.Handoff;
        return judgeRoll(
                step,
                new NodeReplacement(goal.nodes(), goal.version(), isConsented(step.action()), manual, provisions),
                evidence);
    }

    private List<Finding> judgeControlPlane(Goal.ControlPlaneAt goal, ProjectedVersions provisions, Evidence evidence) {
        KubeVersion to = goal.version();
        boolean forced = plan.consents().contains(new Consent(Consent.Kind.FORCE_INSIGHTS, to.toString()));
        ControlPlaneMove hop = new ControlPlaneMove(to, forced, provisions);
        if (plan.direction() == Direction.DOWN) {
            return RollbackReadiness.beforeControlPlane(hop, plan.origin(), evidence);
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
    private ControlPlaneMove withComponentsAtTheEnd(ControlPlaneMove hop) {
        Map<String, Version> components = new HashMap<>();
        plan.steps()
                .forEach(step ->
                        step.upgrades().ifPresent(upgraded -> components.put(upgraded.name(), upgraded.version())));
        ProjectedVersions given = hop.provisions();
        return new ControlPlaneMove(
                hop.to(),
                hop.force(),
                new ProjectedVersions(given.kubelets(), given.addons(), given.plannedAddons(), components));
    }

    private List<Finding> judgeRoll(Step step, NodeReplacement roll, Evidence evidence) {
        if (plan.goesOffline()) {
            return Rules.beforeOfflineRoll(roll, evidence);
        }
        List<Finding> found = new ArrayList<>(
                plan.direction() == Direction.DOWN
                        ? RollbackRolls.before(roll, evidence)
                        : Rules.beforeRoll(roll, evidence));
        if (plan.direction() == Direction.DOWN) {
            // If the control plane cannot be rolled back, rolling back the nodes would replace them for nothing.
            found.addAll(RollbackConditions.unmet(evidence));
        }
        boolean minimal = isInsideChange(
                step,
                action -> action instanceof Action.SetUpdateConfig change
                        && change.to().strategy() == UpdateConfig.Strategy.MINIMAL);
        return minimal ? without(Set.of(SurgeDoesNotFit.QUOTA, SurgeDoesNotFit.ADDRESSES), found) : found;
    }

    private boolean isInsideChange(Step step, Predicate<Action> opening) {
        return plan.brackets().stream()
                .filter(temporary -> temporary.body().contains(step.id()))
                .flatMap(temporary -> plan.step(temporary.open()).stream())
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
