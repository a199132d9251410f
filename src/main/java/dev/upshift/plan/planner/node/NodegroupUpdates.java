package dev.upshift.plan.planner.node;

import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Owner;
import dev.upshift.model.RuleId;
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
import dev.upshift.policy.network.ExtraNodes;
import dev.upshift.policy.network.SubnetRoom;
import dev.upshift.policy.network.Surge;
import java.util.Map;
import java.util.Optional;

/** Plans the steps of a managed node group update. */
final class NodegroupUpdates {
    private final Draft draft;
    private final ClusterIndex index;
    private final NodeImages images;

    NodegroupUpdates(Draft draft) {
        this.draft = draft;
        index = draft.index();
        images = new NodeImages(draft);
    }

    TaskChain update(Nodegroup group, NodeVersionChange change) {
        return update(group, change, images.next(group, change.to()));
    }

    TaskChain update(Nodegroup group, NodeVersionChange change, Optional<NodeImage> image) {
        Owner owner = index.ownerOf(group.ref());
        TerraformVariableMapper terraform = TerraformVariableMapper.of(index);
        boolean goesAheadOfTerraform = change.goesBack() && terraform.followsCluster(group);
        Map<String, String> variables = image.isEmpty() || goesAheadOfTerraform
                ? Map.of()
                : terraform.ofNodegroup(group, change.to(), image.get());
        if (owner != Owner.UPSHIFT && variables.isEmpty() && !goesAheadOfTerraform) {
            Action manualStep =
                    change.manualStep(owner, image, ManualStepInstructions.nodegroup(owner, group, change.to(), image));
            TaskChain manual =
                    TaskChain.of(task(group, change, manualStep, " " + ManualStepInstructions.ownedBy(owner)));
            Optional<CanarySteps> canary = CanarySteps.of(draft, group, change);
            if (canary.isPresent() && image.isEmpty()) {
                draft.note(noImage(group, change.to()));
            }
            return canary.flatMap(steps -> image.map(next -> steps.before(manual, next)))
                    .orElse(manual);
        }
        boolean force = draft.grants(new Consent(Consent.Kind.FORCE_NODEGROUP, group.name()));
        if (image.isEmpty()) {
            draft.note(noImage(group, change.to()));
        }
        // A blocked draft is never saved, but its estimate is shown, so it keeps the node group update.
        NodeImage chosen = image.orElse(NodeImage.EksRelease.NEWEST);
        NodeImage asSet = variables.isEmpty() ? chosen : terraform.asSet(group, chosen);
        Action action = new Action.RollNodegroup(group.name(), change.to(), asSet, force);
        String remark = goesAheadOfTerraform
                ? " It shares its Terraform variable with the cluster, so Upshift calls the EKS API directly."
                : "";
        TaskChain update =
                withTemporaryChanges(task(group, change, action, remark).through(variables), group, change);
        return CanarySteps.of(draft, group, change)
                .map(canary -> canary.around(update, asSet))
                .orElse(update);
    }

    private TaskChain withTemporaryChanges(Task update, Nodegroup group, NodeVersionChange change) {
        UpdateConfig during = index.configDuringUpdate(group);
        TaskChain chain = TaskChain.of(update);
        if (change.nodes().size() == 0) {
            return chain;
        }
        checkMaxUnavailable(group, change, during);
        if (!during.equals(group.updateConfig())) {
            chain = chain.within(withConfig(group, during, update));
        }
        return SurgeReservation.around(update, group, draft).map(chain::within).orElse(chain);
    }

    /** The rules see only the node group's original update configuration until the step that changes it has run. */
    private void checkMaxUnavailable(Nodegroup group, NodeVersionChange change, UpdateConfig during) {
        Integer wanted = index.settings().group(group.name()).maxUnavailable();
        if (wanted != null && wanted > group.scaling().max() && index.ownerOf(group.ref()) == Owner.UPSHIFT) {
            draft.note(Finding.warning(RuleId.MAX_UNAVAILABLE_CAPPED)
                    .about(group.ref())
                    .saying(
                            "The settings ask for maxUnavailable %d, but EKS allows node group %s no more than its maximum size. The plan uses %d."
                                    .formatted(wanted, group.name(), during.maxUnavailable()),
                            "Lower nodegroups." + group.name() + ".maxUnavailable in the settings."));
        }
        int surge = index.surgeOf(group);
        if (surge > Surge.of(group, index.snapshot().capacity().subnets())) {
            ExtraNodes extra = new ExtraNodes(group, surge, CanarySteps.nodesFor(draft, group, change), true);
            extra.addressShortages(SubnetRoom.of(group, index.snapshot())).forEach(draft::note);
            // The update's own gate would find a lack of quota only after the whole trial.
            if (extra.canary() > 0) {
                extra.quotaShortages(index.snapshot()).forEach(draft::note);
            }
        }
    }

    private Task task(Nodegroup group, NodeVersionChange change, Action action, String remark) {
        boolean force = action instanceof Action.RollNodegroup update && update.force();
        int size = change.nodes().size();
        int atOnce = Math.min(size, Surge.nodesAtOnce(index.configDuringUpdate(group), size));
        String why =
                change.why() + (size == 0 ? " It is empty, but would launch old nodes when it grows." : "") + remark;
        return Task.of("nodegroup/" + group.name(), action, Estimates.nodegroupUpdate(size, atOnce))
                .because(why)
                .disrupting(size == 0 ? null : disruption(group, change, atOnce, force));
    }

    private String disruption(Nodegroup group, NodeVersionChange change, int atOnce, boolean force) {
        int size = change.nodes().size();
        String batches = size == 1 ? "" : ", " + atOnce + " at a time";
        String capacity = index.configDuringUpdate(group).strategy() == UpdateConfig.Strategy.MINIMAL
                ? "; each node is terminated before its replacement starts."
                : ", with up to " + Words.count(index.surgeOf(group), "extra instance") + ".";
        int pods = change.nodes().pods().size();
        String evictions = pods == 0
                ? ""
                : " Evicts " + Words.count(pods, "pod") + (force ? "." : ", respecting PodDisruptionBudgets.");
        String forced = force
                ? " Forced, as you asked: pods that a PodDisruptionBudget blocks for 15 minutes are deleted."
                : "";
        return "Replaces " + Words.count(size, "node") + batches + capacity + evictions + forced
                + change.nodes().losses();
    }

    private TemporaryChangeDraft withConfig(Nodegroup group, UpdateConfig during, Task update) {
        if (group.updateConfig().strategy() == UpdateConfig.Strategy.UNKNOWN) {
            draft.note(Finding.blocker(RuleId.UPDATE_STRATEGY_UNKNOWN)
                    .about(group.ref())
                    .saying(
                            "Node group " + group.name()
                                    + " has an update strategy that this Upshift version does not know, so Upshift"
                                    + " could not restore its update configuration.",
                            "Remove nodegroups." + group.name() + ".maxUnavailable from the settings."));
        }
        String why = during.strategy() == group.updateConfig().strategy()
                ? "The settings ask for maxUnavailable " + during.maxUnavailable() + " during this node group update."
                : "You asked for this node group update to launch no extra instances.";
        Action set = new Action.SetUpdateConfig(group.name(), during);
        Action restore = new Action.SetUpdateConfig(group.name(), group.updateConfig());
        return Task.of(update.name() + "/set-pace", set, Estimates.CONFIG_UPDATE)
                .because(why)
                .undoneBy(update.name() + "/restore-pace", restore)
                .because("Restores the node group's original update configuration.");
    }

    private static Finding noImage(Nodegroup group, KubeVersion version) {
        return Finding.blocker(RuleId.CUSTOM_AMI_UNNAMED)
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
