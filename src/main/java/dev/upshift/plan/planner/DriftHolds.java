package dev.upshift.plan.planner;

import static java.util.Objects.requireNonNull;

import dev.upshift.model.controller.NodePool;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.plan.Bracket;
import dev.upshift.plan.StepId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** The holds on Karpenter's drift as the draft goes on. One may last across stages. */
final class DriftHolds {
    private final KarpenterPools pools;
    private final Map<NodePool, Held> held = new LinkedHashMap<>();

    private record Held(StepId open, List<StepId> hops) {}

    DriftHolds(KarpenterPools pools) {
        this.pools = pools;
    }

    /** Of every pool that is not held already. */
    void begin(Stage stage) {
        List<NodePool> free = pools.all().stream()
                .filter(pool -> pools.canHold(pool) && !held.containsKey(pool))
                .toList();
        stage.then(free.stream()
                .map(pool -> Chain.of(KarpenterPools.hold(pool).open()))
                .toList());
        free.forEach(pool ->
                held.put(pool, new Held(stage.idOf(KarpenterPools.hold(pool).open()), new ArrayList<>())));
    }

    void cover(StepId hop) {
        held.values().forEach(hold -> hold.hops().add(hop));
    }

    void end(Stage stage, Predicate<NodeSet> due) {
        List<NodePool> released = held.keySet().stream()
                .filter(pool -> due.test(NodeSet.karpenterPool(pool.name())))
                .toList();
        stage.then(released.stream()
                .map(pool -> Chain.of(KarpenterPools.hold(pool).close()))
                .toList());
        for (NodePool pool : released) {
            Held hold = requireNonNull(held.remove(pool));
            stage.add(new Bracket(
                    hold.open(),
                    List.copyOf(hold.hops()),
                    stage.idOf(KarpenterPools.hold(pool).close())));
        }
    }
}
