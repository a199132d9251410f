package dev.upshift.plan.validate;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.aws.FargateProfile;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.plan.Action;
import dev.upshift.plan.DrainTarget;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;
import java.util.function.Predicate;

/** Checks that nothing is deleted before its pods have been moved, and that only cordoned nodes are drained. */
record MoveRules(Plan plan, StepGraph graph, Effects effects, Violations violations) {
    void check() {
        for (Step step : plan.steps()) {
            step.deletes().ifPresent(resource -> checkDeletion(step, resource));
            if (step.action() instanceof MigrationAction.DrainNodes drain) {
                checkDrain(step, drain);
            } else if (step.action() instanceof MigrationAction.CreateNodegroup creation) {
                checkVersion(step, NodeSet.nodegroup(creation.name()), creation.version());
            }
        }
    }

    private void checkDeletion(Step step, ObjectRef resource) {
        if (resource.equals(FargateProfile.refOf(resource.name()))) {
            plan.steps().stream()
                    .filter(other -> other.action() instanceof MigrationAction.MoveWorkload)
                    .filter(move -> move.stage().equals(step.stage()) || !graph.precedes(move, step))
                    .forEach(move -> violations.add(
                            step.id(), resource, "a later stage than that of " + move.id(), "that it is not"));
        } else if (!follows(
                step,
                action -> action instanceof MigrationAction.DrainNodes drain
                        && drain.pool().equals(new DrainTarget.Managed(resource.name())))) {
            violations.add(step.id(), resource, "a drain before its deletion", "none");
        }
    }

    private void checkDrain(Step step, MigrationAction.DrainNodes drain) {
        boolean cordoned = plan.brackets().stream()
                .filter(change -> change.body().contains(step.id()))
                .flatMap(change -> graph.step(change.open()).stream())
                .anyMatch(open -> open.action().equals(new MigrationAction.SetCordon(drain.pool(), true)));
        if (!cordoned) {
            violations.add(step.id(), drain.pool(), "a cordon around the drain", "none");
        }
        if (drain.pool() instanceof DrainTarget.Outdated outdated) {
            checkVersion(step, outdated, outdated.kubelet());
        }
        plan.steps().stream()
                .filter(other -> other.action() instanceof MigrationAction.CreateNodegroup creation
                        && drain.pool().equals(new DrainTarget.Managed(creation.like())))
                .filter(creation -> !graph.precedes(creation, step))
                .forEach(creation -> violations.add(
                        step.id(), drain.pool(), "its replacement to be created before the drain", "no such order"));
    }

    private void checkVersion(Step step, Object nodes, KubeVersion kubelet) {
        effects.controlPlane().during(step).stream()
                .filter(controlPlane -> !controlPlane.equals(kubelet))
                .forEach(controlPlane ->
                        violations.add(step.id(), nodes, "new nodes at the control plane's " + controlPlane, kubelet));
    }

    private boolean follows(Step step, Predicate<Action> earlier) {
        return plan.steps().stream().anyMatch(other -> earlier.test(other.action()) && graph.precedes(other, step));
    }
}
