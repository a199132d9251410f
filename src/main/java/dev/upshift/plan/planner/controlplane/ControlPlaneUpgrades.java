package dev.upshift.plan.planner.controlplane;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.Owner;
import dev.upshift.model.aws.Cluster;
import dev.upshift.plan.Action;
import dev.upshift.plan.Consent;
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
    private static final String NAME = "control-plane";

    private ControlPlaneUpgrades() {}

    public static Task to(KubeVersion hop, Draft draft) {
        Cluster cluster = draft.survey().snapshot().cluster();
        Owner owner = draft.survey().ownerOf(cluster.ref());
        String why = "Upgrades the control plane from %s to %s. EKS upgrades one minor version at a time."
                .formatted(hop.previous(), hop);
        Map<String, String> variables =
                TerraformVariableMapper.of(draft.survey()).ofCluster(hop);
        Action action;
        if (owner == Owner.UPSHIFT || !variables.isEmpty()) {
            boolean force = draft.consents().grants(new Consent(Consent.Kind.FORCE_INSIGHTS, hop.toString()));
            action = new Action.UpgradeControlPlane(hop, force);
            why += force ? " Forced, as you asked: EKS upgrade insights will not stop it." : "";
        } else {
            action = new Action.Handoff(
                    owner, new Goal.ControlPlaneAt(hop), ManualStepInstructions.cluster(owner, cluster, hop));
            why += " " + ManualStepInstructions.ownedBy(owner);
        }
        return new Task(NAME, action, Estimates.HOP, why)
                .disrupting("The API servers are replaced, so clients reconnect. Pods keep running.")
                .endingWayBack(wayBack(hop, draft.survey()))
                .through(variables);
    }

    private static String wayBack(KubeVersion hop, ClusterIndex survey) {
        KubeVersion from = hop.previous();
        boolean endsAnother = from.isAfter(survey.version())
                || RollbackWindow.openUntil(survey.snapshot()).isPresent();
        return (endsAnother ? "A rollback to " + from.previous() + " will no longer be possible. " : "")
                + ("The upgrade cannot be stopped. EKS can roll it back to %s for %d days, or until the"
                                + " next control plane upgrade.")
                        .formatted(from, RollbackWindow.LENGTH.toDays());
    }

    public static Task backTo(KubeVersion version, Draft draft) {
        Cluster cluster = draft.survey().snapshot().cluster();
        Owner owner = draft.survey().ownerOf(cluster.ref());
        Map<String, String> variables =
                TerraformVariableMapper.of(draft.survey()).ofCluster(version);
        Action action = owner == Owner.UPSHIFT || !variables.isEmpty()
                ? new Action.RollBackControlPlane(
                        version, draft.consents().grants(new Consent(Consent.Kind.FORCE_INSIGHTS, version.toString())))
                : new Action.Handoff(
                        owner,
                        new Goal.Back(new Goal.ControlPlaneAt(version)),
                        ManualStepInstructions.cluster(owner, cluster, version));
        String why =
                "Rolls the control plane back from %s to %s. Stored objects, workloads and volumes stay as they are."
                        .formatted(cluster.version(), version);
        return new Task(NAME, action, Estimates.HOP, why)
                .disrupting("The API servers are replaced, so clients reconnect.")
                .through(variables);
    }
}
