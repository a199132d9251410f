package dev.upshift.plan.planner.controlplane;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.Owner;
import dev.upshift.model.aws.Cluster;
import dev.upshift.plan.Action;
import dev.upshift.plan.Consent;
import dev.upshift.plan.Direction;
import dev.upshift.plan.Goal;
import dev.upshift.plan.planner.draft.ClusterIndex;
import dev.upshift.plan.planner.draft.Draft;
import dev.upshift.plan.planner.draft.Estimates;
import dev.upshift.plan.planner.draft.ManualStepInstructions;
import dev.upshift.plan.planner.draft.Task;
import dev.upshift.plan.planner.draft.TerraformVariableMapper;
import dev.upshift.policy.RollbackWindow;
import java.util.Map;

/** Plans the step that upgrades or rolls back the control plane. */
public final class ControlPlaneUpgrades {

    private ControlPlaneUpgrades() {}

    public static Task to(KubeVersion target, Draft draft) {
        String why = "Upgrades the control plane from %s to %s. EKS upgrades one minor version at a time."
                .formatted(target.previous(), target);
        return task(target, Direction.UP, why, draft)
                .disrupting("The API servers are replaced, so clients reconnect. Pods keep running.")
                .irreversibly(rollbackLimits(target, draft.index()));
    }

    public static Task backTo(KubeVersion target, Draft draft) {
        String why =
                "Rolls the control plane back from %s to %s. Stored objects, workloads and volumes stay as they are."
                        .formatted(target.next(), target);
        return task(target, Direction.DOWN, why, draft)
                .disrupting("The API servers are replaced, so clients reconnect.");
    }

    private static Task task(KubeVersion target, Direction direction, String why, Draft draft) {
        Cluster cluster = draft.snapshot().cluster();
        Owner owner = draft.index().ownerOf(cluster.ref());
        Map<String, String> variables =
                TerraformVariableMapper.of(draft.index()).ofCluster(target);
        boolean up = direction == Direction.UP;
        Action action;
        String remark;
        if (owner == Owner.UPSHIFT || !variables.isEmpty()) {
            boolean force = draft.grants(new Consent(Consent.Kind.FORCE_INSIGHTS, target.toString()));
            action =
                    up ? new Action.UpgradeControlPlane(target, force) : new Action.RollBackControlPlane(target, force);
            remark = force ? " Forced, as you asked: EKS upgrade insights will not stop it." : "";
        } else {
            Goal goal = new Goal.ControlPlaneAt(target);
            action = new Action.Handoff(
                    owner, up ? goal : new Goal.Back(goal), ManualStepInstructions.cluster(owner, cluster, target));
            remark = " " + ManualStepInstructions.ownedBy(owner);
        }
        return Task.of("control-plane", action, Estimates.CONTROL_PLANE)
                .because(up ? why + remark : why)
                .through(variables);
    }

    private static String rollbackLimits(KubeVersion target, ClusterIndex index) {
        KubeVersion from = target.previous();
        boolean endsAnother = from.isAfter(index.version())
                || RollbackWindow.openUntil(index.snapshot()).isPresent();
        return (endsAnother ? "A rollback to " + from.previous() + " will no longer be possible. " : "")
                + ("The upgrade cannot be stopped. EKS can roll it back to %s for %d days, or until the"
                                + " next control plane upgrade.")
                        .formatted(from, RollbackWindow.LENGTH.toDays());
    }
}
