package dev.upshift.sandbox.memory;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.Version;
import dev.upshift.model.controller.AmiChoice;
import dev.upshift.model.controller.Crd;
import dev.upshift.model.controller.Installation;
import dev.upshift.model.controller.KarpenterEvent;
import dev.upshift.model.controller.MetricUse;
import dev.upshift.model.controller.NodeClaim;
import dev.upshift.model.controller.NodeClass;
import dev.upshift.model.controller.NodePool;
import dev.upshift.model.controller.ReleaseHistory;
import dev.upshift.model.controller.StoredRelease;
import dev.upshift.model.kube.Interception;
import dev.upshift.model.kube.Label;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.port.ControllerPort;
import dev.upshift.port.PortException;
import dev.upshift.store.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Implements {@link ControllerPort} for the in-memory cluster. Of a Helm release's values, it has only the pinned
 * images.
 */
record MemoryControllers(MemoryApi api, MemoryFleet fleet) implements ControllerPort {
    private ControllerStore stored() {
        return api.reach().controllers;
    }

    @Override
    public Optional<Installation> installation(ObjectRef workload) {
        return stored().installations.stream()
                .filter(installation -> installation.workload().equals(workload))
                .findFirst();
    }

    @Override
    public ReleaseHistory history(ObjectRef release) {
        return new MemoryInventory(api.reach()).history(release);
    }

    @Override
    public ObjectNode values(ObjectRef release, int revision) {
        ObjectNode values = Json.MAPPER.createObjectNode();
        history(release).revisions().stream()
                .filter(one -> one.number() == revision)
                .flatMap(one -> one.imageValues().stream())
                .forEach(path -> {
                    int last = path.lastIndexOf('.');
                    values.withObject("/" + path.substring(0, last).replace('.', '/'))
                            .put(path.substring(last + 1), "pinned");
                });
        return values;
    }

    @Override
    public StoredRelease stored(ObjectRef release, int revision) {
        return new StoredRelease(
                release, revision, Json.MAPPER.createObjectNode().set("config", values(release, revision)));
    }

    @Override
    public List<Crd> crds() {
        return List.copyOf(stored().crds.values());
    }

    @Override
    public List<NodePool> nodePools() {
        Store store = api.reach();
        return store.controllers.pools.values().stream()
                .map(pool -> new PoolRoom(store, pool).withStatus())
                .toList();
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
    public List<MetricUse> metricUses() {
        return stored().metricUses;
    }

    @Override
    public List<JsonNode> export(List<String> crdGroups) {
        Stream<Object> karpenters = crdGroups.contains("karpenter.sh")
                ? Stream.concat(nodeClasses().stream(), nodePools().stream())
                : Stream.empty();
        return Stream.concat(crds().stream().filter(crd -> crdGroups.contains(crd.group())), karpenters)
                .<JsonNode>map(Json.MAPPER::valueToTree)
                .toList();
    }

    @Override
    public void discardRevision(ObjectRef release, int revision) {
        stored().releases
                .put(
                        release,
                        new ReleaseHistory(
                                release,
                                history(release).revisions().stream()
                                        .filter(one -> one.number() != revision || !one.isPending())
                                        .toList()));
    }

    @Override
    public void adoptCrd(String name, ObjectRef release) {
        stored().crds
                .computeIfPresent(
                        name,
                        (unused, crd) -> new Crd(
                                name,
                                Owner.HELM,
                                release,
                                crd.storedVersions(),
                                crd.convertsByWebhook(),
                                crd.version()));
    }

    @Override
    public void applyCrd(JsonNode definition, Version release) {
        stored().crds
                .computeIfPresent(
                        definition.at("/metadata/name").asString(),
                        (name, crd) -> new Crd(
                                name,
                                crd.owner(),
                                crd.release(),
                                crd.storedVersions(),
                                crd.convertsByWebhook(),
                                release));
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
    public void deleteNodes(List<String> names) {
        names.forEach(name -> {
            fleet.node(name).ifPresent(node -> api.admit(Interception.Write.NODE, null, node.labels()));
            fleet.remove(name);
        });
    }

    @Override
    public void createTestPool(String name, String like) {
        NodePool original = Optional.ofNullable(stored().pools.get(like))
                .orElseThrow(
                        () -> MemoryApi.notFound(NodeSet.karpenterPool(like).ref()));
        stored().pools
                .put(
                        name,
                        new NodePool(
                                name,
                                Owner.UPSHIFT,
                                original.nodeClass(),
                                true,
                                true,
                                List.of(new Label(NodePool.TEST_LABEL, "true")),
                                List.of(),
                                null,
                                null,
                                null,
                                List.of(),
                                null,
                                List.of()));
        stored().makes.stream()
                .filter(make -> like.equals(Karpenter.poolOf(make)))
                .findFirst()
                .ifPresent(make -> stored().makes.add(Karpenter.forTestPool(make, name)));
    }

    @Override
    public void deleteTestPool(String name) {
        stored().pools.remove(name);
        stored().makes.removeIf(make -> name.equals(Karpenter.poolOf(make)));
        deleteNodes(fleet.nodes().stream()
                .filter(node -> name.equals(Karpenter.poolOf(node)))
                .map(Node::name)
                .toList());
    }
}
