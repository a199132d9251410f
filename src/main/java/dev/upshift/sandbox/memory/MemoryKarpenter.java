package dev.upshift.sandbox.memory;

import dev.upshift.model.controller.AmiChoice;
import dev.upshift.model.controller.KarpenterEvent;
import dev.upshift.model.controller.NodeClaim;
import dev.upshift.model.controller.NodeClass;
import dev.upshift.model.controller.NodePool;
import dev.upshift.model.kube.Interception;
import dev.upshift.model.kube.Label;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.port.KarpenterPort;
import dev.upshift.port.PortException;
import dev.upshift.sandbox.fleet.NewObjects;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Implements {@link KarpenterPort} for the in-memory cluster. */
record MemoryKarpenter(MemoryKubeWriter api, MemoryFleet fleet) implements KarpenterPort.Writer {

    @Override
    public List<NodePool> nodePools() {
        return PoolRoom.poolsWithStatus(api.reach());
    }

    @Override
    public List<NodeClaim> nodeClaims() {
        return new Karpenter(api.reach(), fleet).claims();
    }

    @Override
    public List<KarpenterEvent> karpenterEvents() {
        return new Karpenter(api.reach(), fleet).events();
    }

    @Override
    public List<NodeClass> nodeClasses() {
        return List.copyOf(stored().classes.values());
    }

    @Override
    public void setBudgets(String nodePool, List<NodePool.Budget> budgets) {
        api.admit(Interception.Write.NODE_POOL, null, Map.of());
        stored().pools.computeIfPresent(nodePool, (unused, pool) -> pool.with(budgets, pool.cpuLimit()));
    }

    @Override
    public void setCpuLimit(String nodePool, @Nullable JsonNode limit) {
        api.admit(Interception.Write.NODE_POOL, null, Map.of());
        stored().pools.computeIfPresent(nodePool, (unused, pool) -> {
            if (pool.replicas() != null && limit != null) {
                throw invalid(pool, "only 'limits.nodes' is supported on static NodePools");
            }
            return pool.with(pool.budgets(), limit);
        });
    }

    @Override
    public void setReplicas(String nodePool, int replicas) {
        api.admit(Interception.Write.NODE_POOL, null, Map.of());
        stored().pools.computeIfPresent(nodePool, (unused, pool) -> {
            if (pool.replicas() == null) {
                throw invalid(pool, "a dynamic NodePool cannot become static");
            }
            return pool.withSize(replicas, pool.limits());
        });
    }

    private static PortException invalid(NodePool pool, String why) {
        return new PortException(PortException.Kind.REFUSED, pool.ref() + " is invalid: " + why + ".", "Plan again.");
    }

    @Override
    public void setAmis(String nodeClass, AmiChoice amis) {
        stored().classes.computeIfPresent(nodeClass, (unused, found) -> found.with(amis));
    }

    @Override
    public void createTestPool(String name, String like) {
        NodePool original = Optional.ofNullable(stored().pools.get(like))
                .orElseThrow(
                        () -> MemoryApi.notFound(NodeSet.karpenterPool(like).ref()));
        List<Label> asks = List.of(new Label(NodePool.TEST_LABEL, "true"));
        stored().pools.put(name, NewObjects.nodePool(name, original.nodeClass(), asks));
        stored().makes.stream()
                .filter(make -> like.equals(Karpenter.poolOf(make)))
                .findFirst()
                .ifPresent(make -> stored().makes.add(Karpenter.forTestPool(make, name)));
    }

    @Override
    public void deleteTestPool(String name) {
        stored().pools.remove(name);
        stored().makes.removeIf(make -> name.equals(Karpenter.poolOf(make)));
        api.deleteNodes(fleet.nodes().stream()
                .filter(node -> name.equals(Karpenter.poolOf(node)))
                .map(Node::name)
                .toList());
    }

    private ControllerStore stored() {
        return api.reach().controllers;
    }
}
