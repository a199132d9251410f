package dev.upshift.check.rules;

import dev.upshift.check.ControlPlaneMove;
import dev.upshift.check.Evidence;
import dev.upshift.check.NodeReplacement;
import dev.upshift.check.ProjectedVersions;
import dev.upshift.check.Rule.Situation;
import dev.upshift.check.rollback.RollbackConditions;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Version;
import dev.upshift.model.aws.UpdateConfig;
import dev.upshift.plan.Action;
import dev.upshift.plan.Consent;
import dev.upshift.plan.Direction;
import dev.upshift.plan.Gate;
import dev.upshift.plan.Goal;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;
import dev.upshift.plan.trial.CanaryTrial;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Picks the rules of a step's {@link Gate}, and tells them the step's situation.
 *
 * @param given the situations that the plan alone does not show
 */
record GateRules(Plan plan, ProjectedVersions projected, Set<Situation> given, Evidence evidence) {

    List<Finding> of(Step step) {
        MoveGates moves = new MoveGates(plan, step, projected, evidence);
        return step.gate().accept(new Gate.Visitor<>() {
            @Override
            public List<Finding> withoutRules() {
                return List.of();
            }

            /** {@link Gates} judges an outage by the steps that follow it. */
            @Override
            public List<Finding> outage() {
                return List.of();
            }

            /** {@link Gates} judges the start of drift by the step that waits for the NodePool's nodes. */
            @Override
            public List<Finding> drift(Gate.Drift gate) {
                return List.of();
            }

            @Override
            public List<Finding> controlPlane(Gate.ControlPlane gate) {
                return ofControlPlane(gate.to());
            }

            @Override
            public List<Finding> nodeUpdate(Gate.NodeUpdate gate) {
                return ofNodes(step, gate, 0);
            }

            @Override
            public List<Finding> drain(Gate.Drain gate) {
                return moves.beforeDrain(gate.nodes());
            }

            @Override
            public List<Finding> workloadMove(Gate.WorkloadMove gate) {
                return moves.beforeMove(gate.move());
            }

            @Override
            public List<Finding> testPods() {
                return moves.beforeTestPods();
            }

            @Override
            public List<Finding> nodegroupCanary() {
                return ofCanary(CanaryTrial.around(step.id(), plan).orElseThrow());
            }

            @Override
            public List<Finding> nodePoolCanary(Gate.NodePoolCanary gate) {
                return ofNodes(step, Gate.NodeUpdate.neverForced(gate.goal()), 0);
            }
        });
    }

    /** A canary that exists is already part of what is used. */
    private List<Finding> ofCanary(CanaryTrial trial) {
        Gate.NodeUpdate update = (Gate.NodeUpdate) trial.update().gate();
        boolean exists =
                evidence.snapshot().eks().nodegroup(trial.group().name()).isPresent();
        int oldNodes = evidence.nodesOf(update.goal().nodes()).size();
        return ofNodes(trial.update(), update, exists ? 0 : trial.size().of(oldNodes));
    }

    List<Finding> ofNodes(Step step, Gate.NodeUpdate gate, int canaryNodes) {
        Goal.KubeletsAt goal = gate.goal();
        Set<Situation> situations = new HashSet<>(given);
        if (gate.forcedBy().filter(plan.consents()::contains).isPresent()) {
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
        NodeReplacement update = new NodeReplacement(goal.nodes(), goal.version(), projected, situations, canaryNodes);
        return Stream.concat(Rules.beforeReplacement(update, evidence).stream(), ofControlPlane.stream())
                .toList();
    }

    private List<Finding> ofControlPlane(KubeVersion to) {
        Set<Situation> situations = new HashSet<>(given);
        if (plan.consents().contains(new Consent(Consent.Kind.FORCE_INSIGHTS, to.toString()))) {
            situations.add(Situation.FORCED);
        }
        if (plan.goesOffline() && evidence.schedulableNodes().findAny().isEmpty()) {
            situations.add(Situation.NO_NODES);
        }
        ControlPlaneMove move =
                new ControlPlaneMove(to, plan.goesOffline() ? withFinalComponents() : projected, situations);
        return plan.direction() == Direction.DOWN
                ? RollbackReadiness.beforeControlPlane(
                        move, plan.origin().builds(), plan.origin().observedAt(), evidence)
                : Rules.beforeUpgrade(move, evidence);
    }

    /** During an outage nothing runs, so what counts is the release that each has once the plan is over. */
    private ProjectedVersions withFinalComponents() {
        Map<String, Version> components = new HashMap<>();
        plan.steps().forEach(step -> step.upgrades().ifPresent(goal -> components.put(goal.name(), goal.version())));
        return new ProjectedVersions(projected.kubelets(), projected.addons(), projected.plannedAddons(), components);
    }

    private static boolean setsMinimalSurge(Action action) {
        return action instanceof Action.SetUpdateConfig change
                && change.to().strategy() == UpdateConfig.Strategy.MINIMAL;
    }

    static boolean isInsideChange(Plan plan, Step step, Predicate<Action> opening) {
        return plan.brackets().stream()
                .filter(temporary -> temporary.body().contains(step.id()))
                .flatMap(temporary -> plan.step(temporary.open()).stream())
                .map(Step::action)
                .anyMatch(opening);
    }
}
