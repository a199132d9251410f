package dev.upshift.plan.planner.node;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.plan.Action;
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
    private final NodegroupUpdates rolls;
    private final FargateRestarts restarts;

    public NodeTracks(Draft draft) {
        this(draft, draft.survey().nodes());
    }

    public NodeTracks(Draft draft, List<IndexedNodes> sets) {
        this.draft = draft;
        this.sets = new ArrayList<>(sets);
        pools = new KarpenterPools(draft);
        rolls = new NodegroupUpdates(draft);
        restarts = new FargateRestarts(draft);
    }

    /** Returns phases: first managed node group updates, then Upshift's own drains, then all other compute. */
    public List<List<TaskChain>> move(KubeVersion to, Trigger trigger) {
        List<TaskChain> first = new ArrayList<>();
        List<List<TaskChain>> phases = new ArrayList<>(List.of(first));
        List<TaskChain> last = new ArrayList<>();
        for (IndexedNodes nodes : sets) {
            KubeVersion from = kubeletOf(nodes);
            Optional<String> reason =
                    from.isBefore(to) ? trigger.reasonToMove(nodes.set(), from) : reasonToRenew(nodes, to);
            if (reason.isEmpty()) {
                continue;
            }
            NodeVersionChange move = new NodeVersionChange(nodes, from, to, reason.get());
            List<TaskChain> drains = nodes.set().compute() == Compute.SELF_MANAGED
                    ? new ScalingGroupUpdates(draft, move).chains()
                    : List.of();
            drains.forEach(drain -> phases.add(List.of(drain)));
            if (drains.isEmpty()) {
                TaskChain chain = chainFor(move);
                (rollsGroup(chain) ? first : last).add(chain);
            }
            moved.put(nodes.set(), to);
        }
        phases.add(last);
        return phases;
    }

    /** From here on, the replacement node group has the old node group's place and pods. */
    public void replace(IndexedNodes old, Nodegroup successor) {
        KubeVersion version = successor.version();
        sets.set(
                sets.indexOf(old),
                new IndexedNodes(
                        NodeSet.nodegroup(successor.name()), old.size(), version, version, old.pods(), successor));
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
                && draft.survey().pins().wantsNewImage(group);
        return due ? Optional.of("The release file pins a newer AMI.") : Optional.empty();
    }

    private KubeVersion kubeletOf(IndexedNodes nodes) {
        return moved.getOrDefault(nodes.set(), nodes.oldest());
    }

    private TaskChain chainFor(NodeVersionChange move) {
        Nodegroup group = move.nodes().group();
        if (group != null) {
            return rolls.roll(group, move);
        }
        ObjectRef workload = move.nodes().set().workload();
        if (pools.of(move.nodes().set()).filter(pools::drifts).isPresent()) {
            return TaskChain.of(OtherCompute.replace(move, true));
        }
        return TaskChain.of(workload == null ? OtherCompute.replace(move) : restarts.restart(workload, move));
    }

    private static boolean rollsGroup(TaskChain chain) {
        return chain.tasks().stream().anyMatch(task -> task.action() instanceof Action.RollNodegroup);
    }
}
