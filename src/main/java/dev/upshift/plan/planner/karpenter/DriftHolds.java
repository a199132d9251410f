package dev.upshift.plan.planner.karpenter;

import dev.upshift.model.controller.NodePool;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.plan.Goal;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.planner.draft.StageDraft;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Tracks the NodePools whose drift is paused during planning. A pause may last for several stages. */
public final class DriftHolds {
    private final KarpenterPools pools;
    private final Map<NodeSet, StageDraft.Made> held = new LinkedHashMap<>();

    public DriftHolds(KarpenterPools pools) {
        this.pools = pools;
    }

    /** Pauses drift for every NodePool that allows it and is not paused already. */
    public void begin(StageDraft stage) {
        List<NodePool> free = pools.all().stream()
                .filter(pool -> pools.canHold(pool) && !held.containsKey(NodeSet.karpenterPool(pool.name())))
                .toList();
        Iterator<StageDraft.Made> made =
                stage.make(free.stream().map(KarpenterPools::hold).toList()).iterator();
        free.forEach(pool -> held.put(NodeSet.karpenterPool(pool.name()), made.next()));
    }

    /** Ends the pauses that are due. The control plane upgrades since a pause began, and the canary, are the steps that need it. */
    public void end(StageDraft stage, Predicate<NodeSet> due) {
        List<NodeSet> released = held.keySet().stream().filter(due).toList();
        stage.undo(
                released.stream().map(held::remove).toList(),
                action -> action.aim().orElse(null) instanceof Goal.ControlPlaneAt
                        || (action instanceof MigrationAction.DrainNodes drain
                                && released.contains(drain.pool().nodes())));
    }
}
