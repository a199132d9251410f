package dev.upshift.kube;

import dev.upshift.kube.client.ApiResource;
import dev.upshift.kube.client.ApiServer;
import dev.upshift.kube.client.KubeFields;
import dev.upshift.kube.client.ListedKind;
import dev.upshift.kube.client.Lists;
import dev.upshift.kube.client.Request;
import dev.upshift.kube.mapping.FieldOwners;
import dev.upshift.kube.mapping.GitOpsSources;
import dev.upshift.kube.mapping.KarpenterObjects;
import dev.upshift.kube.mapping.Owners;
import dev.upshift.model.ObjectRef;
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
import dev.upshift.port.ControllerPort;
import dev.upshift.store.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Implements {@link ControllerPort} with the Kubernetes API. */
record ControllerAdapter(ApiServer server) implements ControllerPort {
    private static final String RELEASE_NAME = "meta.helm.sh/release-name";
    private static final String RELEASE_NAMESPACE = "meta.helm.sh/release-namespace";

    @Override
    public Optional<Installation> installation(ObjectRef workload) {
        return server.find(ApiResource.of(workload), workload.namespace(), workload.name())
                .map(found -> {
                    String account =
                            found.at("/spec/template/spec/serviceAccountName").asString("default");
                    // Uses a list request, because outside kube-system the read permissions grant only list.
                    List<String> roles = new Lists(server)
                            .read(
                                    ApiResource.SERVICE_ACCOUNTS,
                                    workload.namespace(),
                                    object -> Optional.ofNullable(KubeFields.optionalText(
                                                    object.at("/metadata/annotations"), "eks.amazonaws.com/role-arn"))
                                            .filter(role ->
                                                    KubeFields.name(object).equals(account)));
                    return new Installation(
                            workload,
                            releaseOf(found),
                            account,
                            roles.isEmpty() ? null : roles.get(0),
                            GitOpsSources.of(found));
                });
    }

    private static @Nullable ObjectRef releaseOf(JsonNode object) {
        JsonNode annotations = object.at("/metadata/annotations");
        return annotations.has(RELEASE_NAME) && annotations.has(RELEASE_NAMESPACE)
                ? ReleaseHistory.refOf(
                        KubeFields.text(annotations, RELEASE_NAMESPACE), KubeFields.text(annotations, RELEASE_NAME))
                : null;
    }

    @Override
    public ReleaseHistory history(ObjectRef release) {
        return new HelmRecords(server, release).history();
    }

    @Override
    public ObjectNode values(ObjectRef release, int revision) {
        return stored(release, revision).values();
    }

    @Override
    public StoredRelease stored(ObjectRef release, int revision) {
        return new HelmRecords(server, release).stored(revision);
    }

    @Override
    public void discardRevision(ObjectRef release, int revision) {
        new HelmRecords(server, release).discard(revision);
    }

    @Override
    public List<Crd> crds() {
        return list(ListedKind.CRDS, (object, ref) -> {
            JsonNode annotations = object.at("/metadata/annotations");
            Optional<Version> version = Version.tryParse(
                            KubeFields.text(annotations, "gateway.networking.k8s.io/bundle-version"))
                    .or(() -> Version.tryParse(KubeFields.text(annotations, Crd.CHART_MARK)));
            boolean labelled = KubeFields.text(object.at("/metadata/labels"), "app.kubernetes.io/managed-by")
                    .equals("Helm");
            return Optional.of(new Crd(
                    ref.name(),
                    Owners.of(object),
                    labelled ? releaseOf(object) : null,
                    KubeFields.each(object.at("/status/storedVersions"), JsonNode::asString),
                    KubeFields.text(object.at("/spec/conversion"), "strategy").equals("Webhook"),
                    version.orElse(null)));
        });
    }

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
    public List<MetricUse> metricUses() {
        return list(
                ListedKind.whole("monitoring.coreos.com", "prometheusrules", "PrometheusRule"),
                KarpenterObjects::metricUse);
    }

    @Override
    public List<JsonNode> export(List<String> crdGroups) {
        List<JsonNode> objects = new ArrayList<>(list(
                ListedKind.CRDS,
                (object, ref) -> Optional.of(object)
                        .filter(crd -> crdGroups.contains(KubeFields.text(crd.path("spec"), "group")))
                        .map(crd -> applicable(crd, ref))));
        Stream.of(KarpenterObjects.CLASSES, KarpenterObjects.POOLS)
                .filter(listed -> crdGroups.contains(listed.group()))
                .forEach(listed -> objects.addAll(list(listed, (object, ref) -> Optional.of(applicable(object, ref)))));
        return objects;
    }

    private static JsonNode applicable(JsonNode object, ObjectRef ref) {
        ObjectNode copy =
                KubeFields.object().put("apiVersion", ref.apiVersion()).put("kind", ref.kind());
        copy.set("metadata", ((ObjectNode) object.path("metadata")).retain("name", "labels", "annotations"));
        return copy.set("spec", object.path("spec"));
    }

    @Override
    public void adoptCrd(String name, ObjectRef release) {
        ObjectNode patch = KubeFields.object();
        patch.withObject("/metadata/labels").put("app.kubernetes.io/managed-by", "Helm");
        patch.withObject("/metadata/annotations")
                .put(RELEASE_NAME, release.name())
                .put(RELEASE_NAMESPACE, release.namespace())
                .put("helm.sh/resource-policy", "keep");
        server.call(Request.patch(ApiResource.CUSTOM_RESOURCE_DEFINITIONS, null, name, patch));
    }

    @Override
    public void applyCrd(JsonNode crd, Version release) {
        ObjectNode marked = ((ObjectNode) crd).deepCopy();
        marked.remove("status");
        marked.withObject("/metadata").remove("creationTimestamp");
        marked.withObject("/metadata/annotations").put(Crd.CHART_MARK, release.toString());
        server.call(Request.apply(ApiResource.CUSTOM_RESOURCE_DEFINITIONS, KubeFields.name(crd), marked));
    }

    @Override
    public void setBudgets(String nodePool, List<NodePool.Budget> budgets) {
        ObjectNode patch = KubeFields.object();
        patch.withObject("/spec/disruption")
                .set("budgets", budgets.isEmpty() ? null : Json.MAPPER.valueToTree(budgets));
        new FieldOwners(server).patchOnLoan(ApiResource.NODE_POOLS, null, nodePool, patch);
    }

    @Override
    public void setCpuLimit(String nodePool, @Nullable JsonNode limit) {
        ObjectNode patch = KubeFields.object();
        patch.withObject("/spec/limits").set("cpu", limit);
        new FieldOwners(server).patchOnLoan(ApiResource.NODE_POOLS, null, nodePool, patch);
    }

    @Override
    public void setReplicas(String nodePool, int replicas) {
        ObjectNode patch = KubeFields.object();
        patch.withObject("/spec").put("replicas", replicas);
        new FieldOwners(server).patchOnLoan(ApiResource.NODE_POOLS, null, nodePool, patch);
    }

    @Override
    public void setAmis(String nodeClass, AmiChoice amis) {
        ObjectNode patch = KubeFields.object();
        patch.withObject("/spec")
                .put("amiFamily", amis.family())
                .putArray("amiSelectorTerms")
                .addAll(amis.terms());
        new FieldOwners(server).patchOnLoan(ApiResource.EC2_NODE_CLASSES, null, nodeClass, patch);
    }

    @Override
    public void deleteNodes(List<String> names) {
        names.forEach(name -> new ClusterMutations(server).unlessGone(Request.delete(ApiResource.NODES, null, name)));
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
                .ifPresent(found ->
                        new ClusterMutations(server).unlessGone(Request.delete(ApiResource.NODE_POOLS, null, name)));
    }

    private <T> List<T> list(ListedKind listed, BiFunction<JsonNode, ObjectRef, Optional<T>> mapper) {
        return new InventoryReader(server).list(listed, mapper);
    }
}
