package dev.upshift.plan.validate;

import static dev.upshift.plan.validate.Consequences.versionOf;

import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.plan.Action;
import dev.upshift.plan.ControllerChange;
import dev.upshift.plan.Goal;
import dev.upshift.plan.Origin;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;
import dev.upshift.plan.StepId;
import java.util.List;

/** Checks that an offline plan has no nodes during a control plane upgrade or a node group update, and restores them. */
record OutageRules(Plan plan, StepGraph graph, Violations violations) {
    void check() {
        if (!plan.goesOffline()) {

            return;
        }
        plan.origin().kubelets().stream()
                .filter(set -> set.nodes().compute() != Compute.MANAGED && !isEmptiedForEveryUpgrade(set.nodes()))
                .forEach(set -> violations.addForPlan(
                        set.nodes(), "no instance during a control plane upgrade", "no step that stops them"));
        plan.origin().nodegroups().forEach(this::checkGroup);
    }

    private boolean isEmptiedForEveryUpgrade(NodeSet nodes) {
        List<StepId> upgrades = plan.steps().stream()
                .filter(Consequences::changesControlPlane)
                .map(Step::id)
                .toList();
        return plan.steps().stream()
                .filter(step -> step.action() instanceof ControllerChange.SetPoolEmpty pool
                        && pool.empty()
                        && nodes.equals(NodeSet.karpenterPool(pool.nodePool())))
                .flatMap(step -> plan.openedBy(step).stream())
                .anyMatch(change -> change.body().containsAll(upgrades));
    }

    private void checkGroup(Origin.Group group) {
        NodeSet nodes = NodeSet.nodegroup(group.name());
        Timeline<Nodegroup.Scaling> sizes = new Timeline<>(
                nodes.toString(), new Nodegroup.Scaling(group.minSize(), group.maxSize(), group.maxSize()), graph);
        for (Step step : plan.steps()) {
            if (step.action() instanceof Action.ScaleNodegroup scale
                    && scale.nodegroup().equals(group.name())) {
                sizes.write(step, scale.to(), violations);
                if (scale.to().max() < 1) {
                    violations.add(
                            step.id(),
                            nodes,
                            "a maximum size of at least 1",
                            scale.to().max());
                }
            }
        }
        for (Step step : plan.steps()) {
            if (needsNoNodes(step) && sizes.during(step).stream().anyMatch(size -> size.desired() > 0)) {
                violations.add(step.id(), nodes, "no instance during this step", "that it may have some");
            }
        }
        if (sizes.atEnd().min() != group.minSize() || sizes.atEnd().max() != group.maxSize()) {
            violations.addForPlan(
                    nodes,
                    "a step that restores the sizes " + group.minSize() + " to " + group.maxSize(),
                    sizes.atEnd());
        }
    }

    private static boolean needsNoNodes(Step step) {
        return step.action() instanceof Action.SetInstanceType
                || versionOf(step)
                        .filter(write ->
                                !(write instanceof Goal.AddonAt) && !(step.action() instanceof Action.AwaitNodes))
                        .isPresent();
    }
}
