package dev.upshift.plan.planner;

import dev.upshift.catalog.Catalog;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.RuleId;
import dev.upshift.model.Words;
import dev.upshift.model.aws.Cluster;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.OutsideOwner;
import dev.upshift.model.kube.Node;
import dev.upshift.model.snapshot.BeforeUpgrade;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.plan.Action;
import dev.upshift.plan.Direction;
import dev.upshift.plan.Goal;
import dev.upshift.plan.Plan;
import dev.upshift.plan.planner.addon.AddonRollback;
import dev.upshift.plan.planner.controlplane.ControlPlaneUpgrades;
import dev.upshift.plan.planner.draft.ClusterIndex;
import dev.upshift.plan.planner.draft.Draft;
import dev.upshift.plan.planner.draft.Estimates;
import dev.upshift.plan.planner.draft.PlanInputs;
import dev.upshift.plan.planner.draft.RequiredSources;
import dev.upshift.plan.planner.draft.StageDraft;
import dev.upshift.plan.planner.draft.Task;
import dev.upshift.plan.planner.draft.TerraformVariableMapper;
import dev.upshift.plan.planner.node.NodeRollback;
import dev.upshift.policy.RollbackWindow;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Plans a rollback by one minor version: first nodes, then incompatible add-ons, then the control plane. */
public record RollbackPlanner(Catalog catalog) {

    /**
     * The gates, not the planner, check whether EKS still allows a rollback.
     *
     * @param before what the upgrade recorded, if that could be read
     */
    public Plan plan(Snapshot snapshot, PlanInputs inputs, @Nullable BeforeUpgrade before) {
        RequiredSources.require(snapshot);
        ClusterIndex index = ClusterIndex.of(snapshot, inputs, Direction.DOWN);
        KubeVersion to = index.version().previous();
        Draft draft = new Draft(catalog, index, to);
        NodeRollback nodes = new NodeRollback(draft);
        List<AddonRollback> addons = index.addons().stream()
                .map(addon -> new AddonRollback(
                        addon, before == null ? null : before.addons().get(addon.name()), draft))
                .toList();

        StageDraft stage = draft.beginStage("rollback");
        stage.then(addons.stream().map(AddonRollback::beforeNodes).toList());
        nodes.write(stage, ControlPlaneUpgrades.backTo(to, draft), () -> {
            stage.then(addons.stream().map(AddonRollback::beforeControlPlane).toList());
            if (!snapshot.cluster().extendedSupport()
                    && RollbackWindow.isPastStandardSupport(to, snapshot, catalog, inputs.today())) {
                String why = to
                        + " is past the end of standard support. EKS rolls back to it only with the"
                        + " EXTENDED upgrade policy, which costs more.";
                stage.then(Task.of("extended-support", new Action.EnableExtendedSupport(to), Estimates.CONFIG_UPDATE)
                        .because(why));
            }
        });
        stage.then(addons.stream().map(AddonRollback::afterControlPlane).toList());

        List<Goal> goals = new ArrayList<>(List.of(new Goal.ControlPlaneAt(to)));
        index.nodes().forEach(set -> goals.add(new Goal.KubeletsAt(set.set(), to)));
        addons.forEach(addon -> addon.goal().ifPresent(goals::add));
        stage.end(to, goals.stream().<Goal>map(Goal.Back::new).toList());
        if (TerraformVariableMapper.of(index).ofCluster(to).isEmpty()
                && OutsideOwner.of(snapshot.cluster().tags()).isEmpty()) {
            draft.note(forTerraform(snapshot.cluster(), to));
        }
        if (before == null) {
            draft.note(noRecord(snapshot.cluster()));
        }
        noteCordons(draft);
        return draft.finish(Plan.Operation.ROLLBACK);
    }

    private static void noteCordons(Draft draft) {
        List<Node> cordoned = draft.snapshot().kubernetes().nodes().stream()
                .filter(node -> node.cordoned() && !node.kubelet().isAfter(draft.to()))
                .toList();
        for (Nodegroup group : draft.index().groups()) {
            long cordonedHere =
                    cordoned.stream().filter(node -> node.isIn(group.name())).count();
            if (cordonedHere > 0) {
                draft.note(Finding.info(RuleId.ROLLBACK_CORDONS)
                        .about(group.ref())
                        .saying(
                                "Node group %s has %s cordoned."
                                        .formatted(group.name(), Words.count(cordonedHere, "node")),
                                "The rollback uncordons only the nodes that a failed node group"
                                        + " update left cordoned."));
            }
        }
    }

    private static Finding noRecord(Cluster cluster) {
        return Finding.info(RuleId.ROLLBACK_BASELINE)
                .about(cluster.ref())
                .saying(
                        "The health and the add-on versions from before the upgrade to " + cluster.version()
                                + " are unknown to this plan, because no record of them could be read.",
                        "'upshift apply' looks for the record again. If it finds none, check the"
                                + " applications yourself afterwards.");
    }

    private static Finding forTerraform(Cluster cluster, KubeVersion to) {
        return Finding.info(RuleId.ROLLBACK_IN_CODE)
                .about(cluster.ref())
                .saying(
                        ("If infrastructure code such as Terraform says that %s is at %s, its next apply"
                                        + " upgrades the cluster again.")
                                .formatted(cluster.name(), cluster.version()),
                        ("Set version = \"%s\" in aws_eks_cluster and each aws_eks_node_group (in the EKS"
                                        + " module, kubernetes_version or cluster_version). Set any pinned release_version"
                                        + " and addon_version to the values in this plan.")
                                .formatted(to));
    }
}
