package dev.upshift.kube;

import dev.upshift.kube.client.ApiResource;
import dev.upshift.kube.client.ApiServer;
import dev.upshift.kube.client.KubeFields;
import dev.upshift.kube.client.ListedKind;
import dev.upshift.kube.client.Lists;
import dev.upshift.kube.client.Request;
import dev.upshift.kube.mapping.FieldOwners;
import dev.upshift.kube.mapping.KarpenterObjects;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.controller.AmiChoice;
import dev.upshift.model.controller.KarpenterEvent;
import dev.upshift.model.controller.NodeClaim;
import dev.upshift.model.controller.NodeClass;
import dev.upshift.model.controller.NodePool;
import dev.upshift.port.KarpenterPort;
import dev.upshift.store.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Implements {@link KarpenterPort} with the Kubernetes API. */
record KarpenterAdapter(ApiServer server) implements KarpenterPort.Writer {
    @Override
    public List<NodePool> nodePools() {
        List<JsonNode> pools = list(KarpenterObjects.POOLS, (object, ref) -> Optional.of(object));
        Map<String, JsonNode> withFieldOwners = pools.stream()
                        .anyMatch(pool -> KarpenterObjects.isFromGit(pool)
                                && KubeFields.text(pool, "apiVersion").equals("karpenter.sh/v1"))
                ? new FieldOwners(server)
                        .firstPageOf(ApiResource.NODE_POOLS).stream()
                                .collect(Collectors.toMap(KubeFields::name, pool -> pool))
                : Map.of();
        return pools.stream()
                .flatMap(pool ->
                        KarpenterObjects.pool(withFieldOwners.getOrDefault(KubeFields.name(pool), pool)).stream())
                .toList();
    }

    @Override
    public List<NodeClaim> nodeClaims() {
        return list(KarpenterObjects.CLAIMS, (object, ref) -> Optional.of(KarpenterObjects.claim(object)));
    }

    @Override
    public List<KarpenterEvent> karpenterEvents() {
        return new Lists(server).read(KarpenterObjects.EVENTS, object -> Optional.of(KarpenterObjects.event(object)));
    }

    @Override
    public List<NodeClass> nodeClasses() {
        return list(KarpenterObjects.CLASSES, (object, ref) -> Optional.of(KarpenterObjects.nodeClass(object)));
    }

    @Override
    public void setBudgets(String nodePool, List<NodePool.Budget> budgets) {
        ObjectNode patch = KubeFields.object();
        patch.withObject("/spec/disruption")
                .set("budgets", budgets.isEmpty() ? null : Json.MAPPER.valueToTree(budgets));
        new FieldOwners(server).patchKeepingOwners(ApiResource.NODE_POOLS, null, nodePool, patch);
    }

    @Override
    public void setCpuLimit(String nodePool, @Nullable JsonNode limit) {
        ObjectNode patch = KubeFields.object();
        patch.withObject("/spec/limits").set("cpu", limit);
        new FieldOwners(server).patchKeepingOwners(ApiResource.NODE_POOLS, null, nodePool, patch);
    }

    @Override
    public void setReplicas(String nodePool, int replicas) {
        ObjectNode patch = KubeFields.object();
        patch.withObject("/spec").put("replicas", replicas);
        new FieldOwners(server).patchKeepingOwners(ApiResource.NODE_POOLS, null, nodePool, patch);
    }

    @Override
    public void setAmis(String nodeClass, AmiChoice amis) {
        ObjectNode patch = KubeFields.object();
        patch.withObject("/spec")
                .put("amiFamily", amis.family())
                .putArray("amiSelectorTerms")
                .addAll(amis.terms());
        new FieldOwners(server).patchKeepingOwners(ApiResource.EC2_NODE_CLASSES, null, nodeClass, patch);
    }

    @Override
    public void createTestPool(String name, String like) {
        server.call(Request.create(
                ApiResource.NODE_POOLS,
                null,
                KarpenterObjects.testPool(name, server.call(Request.get(ApiResource.NODE_POOLS, null, like)))));
    }

    @Override
    public void deleteTestPool(String name) {
        server.find(ApiResource.NODE_POOLS, null, name)
                .filter(found -> found.at("/metadata/labels").has(NodePool.TEST_LABEL))
                .ifPresent(found -> server.unlessGone(Request.delete(ApiResource.NODE_POOLS, null, name)));
    }

    private <T> List<T> list(ListedKind listed, BiFunction<JsonNode, ObjectRef, Optional<T>> mapper) {
        return new InventoryReader(server).list(listed, mapper);
    }
}
