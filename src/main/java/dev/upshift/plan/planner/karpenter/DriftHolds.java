package dev.upshift.plan.planner.karpenter;

import static java.util.Objects.requireNonNull;

import dev.upshift.model.controller.NodePool;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.plan.StepId;
import dev.upshift.plan.TemporaryChange;
import dev.upshift.plan.planner.draft.StageDraft;
import dev.upshift.plan.planner.draft.TaskChain;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Tracks the NodePools whose drift is paused during planning. A pause may last for several stages. */
public final class DriftHolds {
    private final KarpenterPools pools;
    private final Map<NodePool, Held> held = new LinkedHashMap<>();

    private record Held(StepId open, List<StepId> hops) {}

    public DriftHolds(KarpenterPools pools) {
        this.pools = pools;
    }

    /** Pauses drift for every NodePool that allows it and is not paused already. */
    public void begin(StageDraft stage) {
        List<NodePool> free = pools.all().stream()
                .filter(pool -> pools.canHold(pool) && !held.containsKey(pool))
                .toList();
        stage.then(free.stream()
                .map(pool -> TaskChain.of(KarpenterPools.hold(pool).open()))
                .toList());
        free.forEach(pool ->
                held.put(pool, new Held(stage.idOf(KarpenterPools.hold(pool).open()), new ArrayList<>())));
    }

    public void cover(StepId hop) {
        held.values().forEach(hold -> hold.hops().add(hop));
    }

    public void end(StageDraft stage, Predicate<NodeSet> due) {
        List<NodePool> released = held.keySet().stream()
                .filter(pool -> due.test(NodeSet.karpenterPool(pool.name())))
                .toList();
        stage.then(released.stream()
                .map(pool -> TaskChain.of(KarpenterPools.hold(pool).close()))
                .toList());
        for (NodePool pool : released) {
            Held hold = requireNonNull(held.remove(pool));
            stage.add(new TemporaryChange(
                    hold.open(),
                    List.copyOf(hold.hops()),
                    stage.idOf(KarpenterPools.hold(pool).close())));
        }
    }
}
