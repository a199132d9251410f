package dev.upshift.plan.validate;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.aws.FargateProfile;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.plan.CanaryAction;
import dev.upshift.plan.DrainTarget;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;

/** Checks that nothing is deleted before its pods have been moved, and that only cordoned nodes are drained. */
record MoveRules(Plan plan, StepGraph graph, Effects effects, Violations violations) {
    void check() {
        for (Step step : plan.steps()) {
            step.deletes().ifPresent(resource -> checkDeletion(step, resource));
            if (step.action() instanceof MigrationAction.DrainNodes drain) {
                checkDrain(step, drain);
            } else if (step.action() instanceof MigrationAction.CreateNodegroup creation) {
                checkVersion(step, NodeSet.nodegroup(creation.name()), creation.version());
            } else if (step.action() instanceof CanaryAction.SetTemporaryNodegroup canary && canary.present()) {
                checkVersion(step, NodeSet.nodegroup(canary.name()), canary.version());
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
        } else if (plan.steps().stream()
                .noneMatch(other -> drains(other, resource.name()) && graph.precedes(other, step))) {
            violations.add(step.id(), resource, "a drain before its deletion", "none");
        }
    }

    private void checkDrain(Step step, MigrationAction.DrainNodes drain) {
        // The nodes of a temporary node group are deleted with their cordons.
        if (!(drain.pool() instanceof DrainTarget.Temporary)
                && !effects.temporaryChangesFor(step).contains(new MigrationAction.SetCordon(drain.pool(), true))) {
            violations.add(step.id(), drain.pool(), "a cordon around the drain", "none");
        }
        if (drain.pool() instanceof DrainTarget.Outdated outdated) {
            checkVersion(step, outdated, outdated.kubelet());
        } else if (drain.pool() instanceof DrainTarget.Drifted drifted) {
            checkVersion(step, drifted, drifted.kubelet());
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

    private static boolean drains(Step step, String nodegroup) {
        return step.action() instanceof MigrationAction.DrainNodes drain
                && drain.pool().equals(new DrainTarget.Managed(nodegroup));
    }
}
