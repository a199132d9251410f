package dev.upshift.plan.planner.node;

import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Owner;
import dev.upshift.model.Words;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.UpdateConfig;
import dev.upshift.plan.Action;
import dev.upshift.plan.Consent;
import dev.upshift.plan.NodeImage;
import dev.upshift.plan.planner.draft.ClusterIndex;
import dev.upshift.plan.planner.draft.Draft;
import dev.upshift.plan.planner.draft.Estimates;
import dev.upshift.plan.planner.draft.ManualStepInstructions;
import dev.upshift.plan.planner.draft.Task;
import dev.upshift.plan.planner.draft.TaskChain;
import dev.upshift.plan.planner.draft.TemporaryChangeDraft;
import dev.upshift.plan.planner.draft.TerraformVariableMapper;
import dev.upshift.policy.network.SubnetRoom;
import dev.upshift.policy.network.Surge;
import java.util.Map;
import java.util.Optional;

/** Plans the steps of a managed node group update. */
final class NodegroupUpdates {
    private final Draft draft;
    private final ClusterIndex survey;
    private final NodeImages images;

    NodegroupUpdates(Draft draft) {
        this.draft = draft;
        survey = draft.survey();
        images = new NodeImages(draft);
    }

    TaskChain roll(Nodegroup group, NodeVersionChange move) {
        Owner owner = survey.ownerOf(group.ref());
        Optional<NodeImage> image = images.next(group, move.to());
        TerraformVariableMapper means = TerraformVariableMapper.of(survey);
        boolean goesAheadOfTerraform = move.goesBack() && means.followsCluster(group);
        Map<String, String> variables = image.filter(unused -> !goesAheadOfTerraform)
                .map(next -> means.ofRoll(group, move.to(), next))
                .orElse(Map.of());
        if (owner != Owner.UPSHIFT && variables.isEmpty() && !goesAheadOfTerraform) {
            Action handoff = move.handoff(owner, ManualStepInstructions.nodegroup(owner, group, move.to(), image));
            return TaskChain.of(task(group, move, handoff, " " + ManualStepInstructions.ownedBy(owner), false));
        }
        boolean force = draft.consents().grants(new Consent(Consent.Kind.FORCE_NODEGROUP, group.name()));
        if (image.isEmpty()) {
            draft.note(noImage(group, move.to()));
        }
        // A blocked draft is never saved, but its estimate is shown, so it keeps the node group update.
        NodeImage chosen = image.orElse(new NodeImage.EksRelease(null, null));
        Action action = new Action.RollNodegroup(
                group.name(), move.to(), variables.isEmpty() ? chosen : means.asSet(group, chosen), force);
        String remark = goesAheadOfTerraform
                ? " It shares its Terraform variable with the cluster, so Upshift calls the EKS API directly."
                : "";
        Task roll = task(group, move, action, remark, force).through(variables);
        UpdateConfig during = survey.configDuringRoll(group);
        TaskChain chain = TaskChain.of(roll);
        if (move.nodes().size() == 0) {
            return chain;
        }
        checkMaxUnavailable(group, during);
        if (!during.equals(group.updateConfig())) {
            chain = chain.within(pace(group, during, roll));
        }
        return SurgeReservation.around(roll, group, draft).map(chain::within).orElse(chain);
    }

    /** The rules see only the node group's original update configuration until the step that changes it has run. */
    private void checkMaxUnavailable(Nodegroup group, UpdateConfig during) {
        Integer wanted = survey.settings().group(group.name()).maxUnavailable();
        if (wanted != null && wanted > group.scaling().max() && survey.ownerOf(group.ref()) == Owner.UPSHIFT) {
            draft.note(Finding.warning("max-unavailable-capped")
                    .about(group.ref())
                    .saying(
                            "The settings ask for maxUnavailable %d, but EKS allows node group %s no more than its maximum size. The plan uses %d."
                                    .formatted(wanted, group.name(), during.maxUnavailable()),
                            "Lower nodegroups." + group.name() + ".maxUnavailable in the settings."));
        }
        int surge = survey.surgeOf(group);
        if (surge > Surge.of(group, survey.snapshot().capacity().subnets())) {
            SubnetRoom.of(group, survey.snapshot()).beforeUpdate(surge).forEach(draft::note);
        }
    }

    private Task task(Nodegroup group, NodeVersionChange move, Action action, String remark, boolean force) {
        int size = move.nodes().size();
        int atOnce = Math.min(size, Surge.nodesAtOnce(survey.configDuringRoll(group), size));
        String why = move.why() + (size == 0 ? " It is empty, but would launch old nodes when it grows." : "") + remark;
        return new Task("nodegroup/" + group.name(), action, Estimates.roll(size, atOnce), why)
                .disrupting(size == 0 ? null : disruption(group, move, atOnce, force));
    }

    private String disruption(Nodegroup group, NodeVersionChange move, int atOnce, boolean force) {
        int size = move.nodes().size();
        String pace = size == 1 ? "" : ", " + atOnce + " at a time";
        String capacity = survey.configDuringRoll(group).strategy() == UpdateConfig.Strategy.MINIMAL
                ? "; each node is terminated before its replacement starts."
                : ", with up to " + Words.count(survey.surgeOf(group), "extra instance") + ".";
        int pods = move.nodes().pods().size();
        String evictions = pods == 0
                ? ""
                : " Evicts " + Words.count(pods, "pod") + (force ? "." : ", respecting PodDisruptionBudgets.");
        String forced = force
                ? " Forced, as you asked: pods that a PodDisruptionBudget blocks for 15 minutes are deleted."
                : "";
        return "Replaces " + Words.count(size, "node") + pace + capacity + evictions + forced + move.losses();
    }

    private TemporaryChangeDraft pace(Nodegroup group, UpdateConfig during, Task roll) {
        if (group.updateConfig().strategy() == UpdateConfig.Strategy.UNKNOWN) {
            draft.note(Finding.blocker("update-strategy-unknown")
                    .about(group.ref())
                    .saying(
                            "Node group " + group.name()
                                    + " has an update strategy that this Upshift version does not know, so Upshift"
                                    + " could not restore its update configuration.",
                            "Remove nodegroups." + group.name() + ".maxUnavailable from the settings."));
        }
        Task open = new Task(
                roll.name() + "/set-pace",
                new Action.SetUpdateConfig(group.name(), during),
                Estimates.CONFIG_UPDATE,
                during.strategy() == group.updateConfig().strategy()
                        ? "The settings ask for maxUnavailable " + during.maxUnavailable()
                                + " during this node group update."
                        : "You asked for this node group update to launch no extra instances.");
        Task close = new Task(
                roll.name() + "/restore-pace",
                new Action.SetUpdateConfig(group.name(), group.updateConfig()),
                Estimates.CONFIG_UPDATE,
                "Restores the node group's original update configuration.");
        return new TemporaryChangeDraft(open, close);
    }

    private static Finding noImage(Nodegroup group, KubeVersion version) {
        return Finding.blocker("custom-ami-unnamed")
                .at(version)
                .about(group.ref())
                .keyedBy(version.toString())
                .saying(
                        "Node group %s has a custom AMI, and the settings name no AMI for its update to %s."
                                .formatted(group.name(), version),
                        "Under nodegroups.%s.images in the settings, add \"%s\": {ami: ID} or \"%s\": {launchTemplateVersion: N}."
                                .formatted(group.name(), version, version));
    }
}
