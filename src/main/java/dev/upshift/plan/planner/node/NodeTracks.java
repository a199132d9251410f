package dev.upshift.plan.planner.node;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.plan.Action;
import dev.upshift.plan.CanaryAction;
import dev.upshift.plan.Goal;
import dev.upshift.plan.planner.draft.Draft;
import dev.upshift.plan.planner.draft.IndexedNodes;
import dev.upshift.plan.planner.draft.TaskChain;
import dev.upshift.plan.planner.karpenter.KarpenterPools;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Tracks the kubelet version of each node set during planning. */
public final class NodeTracks {
    /** Decides whether nodes that are older than the control plane are updated now. */
    public interface Trigger {
        Optional<String> reasonToMove(NodeSet set, KubeVersion kubelet);
    }

    private final Draft draft;
    private final List<IndexedNodes> sets;
    private final Map<NodeSet, KubeVersion> moved = new HashMap<>();
    private final KarpenterPools pools;
    private final NodegroupUpdates groupUpdates;
    private final FargateRestarts restarts;

    public NodeTracks(Draft draft) {
        this(draft, draft.index().nodes());
    }

    public NodeTracks(Draft draft, List<IndexedNodes> sets) {
        this.draft = draft;
        this.sets = new ArrayList<>(sets);
        pools = new KarpenterPools(draft);
        groupUpdates = new NodegroupUpdates(draft);
        restarts = new FargateRestarts(draft);
    }

    /** Returns phases: each canary by itself, then the other managed node group updates, then Upshift's own drains, then all other compute. */
    public List<List<TaskChain>> move(KubeVersion to, Trigger trigger) {
        List<TaskChain> first = new ArrayList<>();
        List<List<TaskChain>> phases = new ArrayList<>(List.of(first));
        List<TaskChain> last = new ArrayList<>();
        List<List<TaskChain>> canaries = new ArrayList<>();
        for (IndexedNodes nodes : sets) {
            KubeVersion from = kubeletOf(nodes);
            Optional<String> reason =
                    from.isBefore(to) ? trigger.reasonToMove(nodes.set(), from) : reasonToRenew(nodes, to);
            if (reason.isEmpty()) {
                continue;
            }
            NodeVersionChange change = new NodeVersionChange(nodes, from, to, reason.get());
            List<TaskChain> drains = nodes.set().compute() == Compute.SELF_MANAGED
                    ? new ScalingGroupUpdates(draft, change).chains()
                    : List.of();
            drains.forEach(drain -> phases.add(List.of(drain)));
            if (drains.isEmpty()) {
                InPlaceCanaries inPlace = new InPlaceCanaries(draft);
                inPlace.ofNodePool(change, pools)
                        .ifPresentOrElse(canary -> phases.add(List.of(canary)), () -> inPlace.noteLack(change));
                TaskChain chain = chainFor(change);
                if (chain.has(CanaryAction.class)) {
                    canaries.add(List.of(chain));
                } else {
                    (chain.has(Action.RollNodegroup.class) ? first : last).add(chain);
                }
            }
            moved.put(nodes.set(), to);
        }
        phases.addAll(0, canaries);
        phases.add(last);
        return phases;
    }

    /** From here on, the replacement node group has the old node group's place and pods. */
    public void replace(IndexedNodes old, Nodegroup replacement) {
        KubeVersion version = replacement.version();
        sets.set(
                sets.indexOf(old),
                new IndexedNodes(
                        NodeSet.nodegroup(replacement.name()), old.size(), version, version, old.pods(), replacement));
    }

    /** Fargate and Auto Mode nodes do not run the add-on. */
    public boolean haveKubeProxyHostsReached(KubeVersion version) {
        return sets.stream()
                .filter(nodes ->
                        nodes.set().compute() != Compute.FARGATE && nodes.set().compute() != Compute.AUTO_MODE)
                .allMatch(nodes -> kubeletOf(nodes).isAtLeast(version));
    }

    /** Returns true if the node set is at this version or later, or has no nodes. */
    public boolean hasReached(NodeSet set, KubeVersion version) {
        return sets.stream()
                .filter(nodes -> nodes.set().equals(set))
                .allMatch(nodes -> kubeletOf(nodes).isAtLeast(version));
    }

    boolean hasNodes(NodeSet set) {
        return sets.stream().anyMatch(nodes -> nodes.set().equals(set) && nodes.size() > 0);
    }

    public List<Goal> goals() {
        return sets.stream()
                .<Goal>map(nodes -> new Goal.KubeletsAt(nodes.set(), kubeletOf(nodes)))
                .toList();
    }

    /** A node group that is at the control plane's version may still have another AMI than the release file pins. */
    private Optional<String> reasonToRenew(IndexedNodes nodes, KubeVersion version) {
        Nodegroup group = nodes.group();
        boolean due = group != null
                && version.equals(draft.to())
                && !moved.containsKey(nodes.set())
                && draft.index().pins().wantsNewImage(group);
        return due ? Optional.of("The release file pins a newer AMI.") : Optional.empty();
    }

    private KubeVersion kubeletOf(IndexedNodes nodes) {
        return moved.getOrDefault(nodes.set(), nodes.oldest());
    }

    private TaskChain chainFor(NodeVersionChange change) {
        Nodegroup group = change.nodes().group();
        if (group != null) {
            return groupUpdates.update(group, change);
        }
        ObjectRef workload = change.nodes().set().workload();
        if (pools.of(change.nodes().set()).filter(pools::drifts).isPresent()) {
            return TaskChain.of(OtherCompute.await(change));
        }
        return TaskChain.of(workload == null ? OtherCompute.replace(change) : restarts.restart(workload, change));
    }
}
