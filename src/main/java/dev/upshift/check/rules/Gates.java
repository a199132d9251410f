package dev.upshift.check.rules;

import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.upshift.check.ControlPlaneMove;
import dev.upshift.check.Evidence;
import dev.upshift.check.Goals;
import dev.upshift.check.NodeReplacement;
import dev.upshift.check.ProjectedVersions;
import dev.upshift.check.Rule.Situation;
import dev.upshift.check.drain.NodePoolCannotLaunch;
import dev.upshift.check.rollback.RollbackConditions;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Version;
import dev.upshift.model.aws.UpdateConfig;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.Inventory;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.plan.Action;
import dev.upshift.plan.Consent;
import dev.upshift.plan.ControllerChange;
import dev.upshift.plan.Direction;
import dev.upshift.plan.DrainTarget;
import dev.upshift.plan.Gate;
import dev.upshift.plan.Goal;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.OutageWebhooks;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;
import dev.upshift.plan.trial.CanaryTrial;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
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

    /** Whether any rule runs at the step's gate. */
    public static boolean guards(Step step) {
        return step.gate() != Gate.NONE && step.gate() != Gate.HEALTH;
    }

    /** A drain makes many changes, and between them its gate would find the pods that it is moving. */
    public static boolean guardsOncePerRun(Step step) {
        return step.action() instanceof MigrationAction.DrainNodes;
    }

    /** The parts that the rules of this step's gate look at. */
    public static List<Inventory.Part> inventoryFor(Step step) {
        return switch (step.gate()) {
            case OUTAGE, CONTROL_PLANE -> List.of(Inventory.Part.values());
            case NONE, HEALTH, NODES, PODS, CANARY, DRIFT ->
                List.of(Inventory.Part.WEBHOOKS, Inventory.Part.AUTOSCALERS, Inventory.Part.NODES);
        };
    }

    /** The steps that this one needs have run, so the evidence shows their effects. */
    public List<Finding> before(Step step, Evidence evidence) {
        if (step.gate() == Gate.OUTAGE) {
            // Anything that would block the control plane upgrade must be found before the outage begins.
            Predicate<Step> isLeft = later -> later.gate() == Gate.OUTAGE || fallsShort(later, evidence);
            return ahead(plan.steps().stream().filter(isLeft).toList(), evidence);
        }
        boolean reserved = isInsideChange(plan, step, Action.ReserveCapacity.class::isInstance);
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
        if (step.action() instanceof ControllerChange.SetDriftHold hold
                && plan.step(step.id()).isEmpty()) {
            return afterInheritedHold(step, NodeSet.karpenterPool(hold.nodePool()), rules);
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
                : rules.ofNodes(step, new Goal.KubeletsAt(pool, to)).stream();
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
                .filter(earlier -> earlier.action() instanceof ControllerChange.SetDriftHold hold
                        ? !hold.held() && hold.nodePool().equals(await.nodes().name())
                        : earlier.gate() == Gate.CONTROL_PLANE)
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
                .flatMap(later -> later.action() instanceof Action.AwaitNodes await ? Stream.of(await) : Stream.empty())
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
                .anyMatch(step ->
                        step.gate() == Gate.OUTAGE && plan.openedBy(step).isPresent())) {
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

    private static boolean isInsideChange(Plan plan, Step step, Predicate<Action> opening) {
        return plan.brackets().stream()
                .filter(temporary -> temporary.body().contains(step.id()))
                .flatMap(temporary -> plan.step(temporary.open()).stream())
                .map(Step::action)
                .anyMatch(opening);
    }

    /**
     * Picks the rules of a step's {@link Gate}, and tells them the step's situation.
     *
     * @param given the situations that the plan alone does not show
     */
    private record GateRules(Plan plan, ProjectedVersions projected, Set<Situation> given, Evidence evidence) {

        List<Finding> of(Step step) {
            Action action = step.action();
            return switch (step.gate()) {
                // An outage and a release of drift are judged by the steps that follow from them.
                case NONE, HEALTH, OUTAGE, DRIFT -> List.of();
                case PODS -> ((MigrationAction) action).accept(new MoveGates(plan, step, projected, evidence));
                case CANARY ->
                    action instanceof MigrationAction.SetCordon cordon
                                    && cordon.pool() instanceof DrainTarget.Drifted pool
                            ? ofNodes(step, new Goal.KubeletsAt(pool.nodes(), pool.kubelet()))
                            : ofCanary(CanaryTrial.around(step.id(), plan).orElseThrow());
                case NODES -> ofNodes(step, (Goal.KubeletsAt) action.aim().orElseThrow());
                case CONTROL_PLANE ->
                    ofControlPlane((Goal.ControlPlaneAt) action.aim().orElseThrow());
            };
        }

        /** A canary that exists is already part of what is used. */
        private List<Finding> ofCanary(CanaryTrial trial) {
            Goal.KubeletsAt goal =
                    (Goal.KubeletsAt) trial.update().action().aim().orElseThrow();
            boolean exists =
                    evidence.snapshot().eks().nodegroup(trial.group().name()).isPresent();
            return ofNodes(
                    trial.update(),
                    goal,
                    exists ? 0 : trial.size().of(evidence.nodesOf(goal.nodes()).size()));
        }

        List<Finding> ofNodes(Step step, Goal.KubeletsAt goal) {
            return ofNodes(step, goal, 0);
        }

        private List<Finding> ofNodes(Step step, Goal.KubeletsAt goal, int canaryNodes) {
            Set<Situation> situations = new HashSet<>(given);
            if (isForced(step.action())) {
                situations.add(Situation.FORCED);
            }
            if (step.action() instanceof Action.Handoff) {
                situations.add(Situation.MANUAL_STEP);
            }
            if (isInsideChange(plan, step, GateRules::setsMinimalSurge)) {
                situations.add(Situation.MINIMAL_SURGE);
            }
            List<Finding> ofControlPlane = List.of();
            if (plan.goesOffline()) {
                situations.add(Situation.EMPTY_NODEGROUP);
            } else if (plan.direction() == Direction.DOWN) {
                situations.add(Situation.ROLLBACK);
                // If the control plane cannot be rolled back, rolling back the nodes would replace them for nothing.
                ofControlPlane = RollbackConditions.unmet(evidence);
            }
            NodeReplacement update =
                    new NodeReplacement(goal.nodes(), goal.version(), projected, situations, canaryNodes);
            return Stream.concat(Rules.beforeReplacement(update, evidence).stream(), ofControlPlane.stream())
                    .toList();
        }

        private List<Finding> ofControlPlane(Goal.ControlPlaneAt goal) {
            Set<Situation> situations = new HashSet<>(given);
            if (hasConsent(Consent.Kind.FORCE_INSIGHTS, goal.version().toString())) {
                situations.add(Situation.FORCED);
            }
            if (plan.goesOffline() && evidence.schedulableNodes().findAny().isEmpty()) {
                situations.add(Situation.NO_NODES);
            }
            ControlPlaneMove move = new ControlPlaneMove(
                    goal.version(), plan.goesOffline() ? withFinalComponents() : projected, situations);
            return plan.direction() == Direction.DOWN
                    ? RollbackReadiness.beforeControlPlane(
                            move, plan.origin().builds(), plan.origin().observedAt(), evidence)
                    : Rules.beforeUpgrade(move, evidence);
        }

        /** During an outage nothing runs, so what counts is the release that each has once the plan is over. */
        private ProjectedVersions withFinalComponents() {
            Map<String, Version> components = new HashMap<>();
            plan.steps()
                    .forEach(step -> step.upgrades().ifPresent(goal -> components.put(goal.name(), goal.version())));
            return new ProjectedVersions(
                    projected.kubelets(), projected.addons(), projected.plannedAddons(), components);
        }

        private static boolean setsMinimalSurge(Action action) {
            return action instanceof Action.SetUpdateConfig change
                    && change.to().strategy() == UpdateConfig.Strategy.MINIMAL;
        }

        /** An action that is not named here gets the strict rules. */
        private boolean isForced(Action action) {
            return action instanceof Action.RestartWorkload restart
                    ? hasConsent(Consent.Kind.ALLOW_RESTART, restart.workload().path())
                    : action instanceof Action.RollNodegroup update && update.force();
        }

        private boolean hasConsent(Consent.Kind kind, String subject) {
            return plan.consents().contains(new Consent(kind, subject));
        }
    }
}
