package dev.upshift.plan.planner;

import static dev.upshift.model.UpshiftException.usage;

import dev.upshift.catalog.Catalog;
import dev.upshift.catalog.Components;
import dev.upshift.model.Finding;
import dev.upshift.model.RuleId;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.plan.Plan;
import dev.upshift.plan.planner.draft.ClusterIndex;
import dev.upshift.plan.planner.draft.Draft;
import dev.upshift.plan.planner.draft.PlanInputs;
import dev.upshift.plan.planner.draft.StageDraft;
import dev.upshift.plan.planner.migration.MoveDestination;
import dev.upshift.plan.planner.migration.NodegroupReplacement;
import dev.upshift.plan.planner.migration.NodegroupRetirement;
import dev.upshift.plan.planner.migration.ReplacementOptions;
import org.jspecify.annotations.Nullable;

/** Plans the retirement of a managed node group, with or without a replacement node group. */
public final class NodegroupPlanner {
    private final Draft draft;
    private final ClusterIndex index;

    public NodegroupPlanner(Catalog catalog, Snapshot snapshot, PlanInputs inputs) {
        draft = Draft.forMoves(catalog, snapshot, inputs);
        index = draft.index();
    }

    /** @param destination where workloads that are pinned to the node group are moved */
    public Plan retire(String name, @Nullable MoveDestination destination) {
        Nodegroup group = index.requireGroup(name);
        if (destination != null) {
            if (destination.nodegroup().equals(name)) {
                throw usage(
                        "Pods cannot move to the node group that is being retired.",
                        "Name a different node group with --to-nodegroup.");
            }
            destination.requireLabelOn(index.requireGroup(destination.nodegroup()), index);
        }
        if (index.groups().size() == 1 && !hasOtherHome(group)) {
            draft.note(Finding.blocker(RuleId.LAST_NODEGROUP)
                    .about(group.ref())
                    .saying(
                            name + " is the cluster's last node group, and no other nodes are certain to remain.",
                            "Add a node group first, or use 'upshift plan replace-nodegroup'."));
        }
        StageDraft stage = draft.beginStage("retire");
        new NodegroupRetirement(draft, group, destination, null).write(stage);
        stage.end(index.version());
        return draft.finish(Plan.Operation.RETIRE_NODEGROUP);
    }

    public Plan replace(String name, ReplacementOptions replacement) {
        StageDraft stage = draft.beginStage("replace");
        new NodegroupReplacement(draft, index.requireGroup(name), replacement).write(stage, index.version());
        stage.end(index.version());
        return draft.finish(Plan.Operation.REPLACE_NODEGROUP);
    }

    /** Karpenter's nodes count only if Karpenter runs elsewhere, because it does not run on nodes that it manages. */
    private boolean hasOtherHome(Nodegroup group) {
        boolean hostsKarpenter = index.nodesOf(group).pods().stream()
                .anyMatch(pod -> draft.catalog().runs(Components.KARPENTER, pod.spec()));
        return index.snapshot().cluster().autoMode()
                || index.nodes().stream()
                        .map(nodes -> nodes.set().compute())
                        .anyMatch(compute -> compute == Compute.SELF_MANAGED
                                || compute == Compute.HYBRID
                                || (compute == Compute.KARPENTER && !hostsKarpenter));
    }
}
