package dev.upshift.kube;

import dev.upshift.kube.client.ApiServer;
import dev.upshift.kube.client.ListedKind;
import dev.upshift.kube.client.Request;
import dev.upshift.kube.mapping.Deliveries;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.controller.Delivery;
import dev.upshift.port.PortException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Reads the Argo CD and Flux objects that deliver a workload. They only make a manual step more exact, so one that is
 * missing, ambiguous or denied is left out, and is not an unreadable source.
 */
final class DeliveryReader {
    private static final String FLUX_SOURCES = "source.toolkit.fluxcd.io";
    private static final Map<String, ListedKind> KINDS = Stream.of(
                    ListedKind.whole("argoproj.io", "applications", "Application"),
                    ListedKind.whole("helm.toolkit.fluxcd.io", "helmreleases", "HelmRelease"),
                    ListedKind.whole("kustomize.toolkit.fluxcd.io", "kustomizations", "Kustomization"),
                    ListedKind.whole(FLUX_SOURCES, "gitrepositories", "GitRepository"),
                    ListedKind.whole(FLUX_SOURCES, "helmcharts", "HelmChart"),
                    ListedKind.whole(FLUX_SOURCES, "helmrepositories", "HelmRepository"),
                    ListedKind.whole(FLUX_SOURCES, "ocirepositories", "OCIRepository"))
            .collect(Collectors.toUnmodifiableMap(ListedKind::kind, kind -> kind));

    private final InventoryReader reader;

    private final boolean listsWholeKinds;
    private final Map<ListedKind, List<Map.Entry<ObjectRef, JsonNode>>> listed = new HashMap<>();

    private DeliveryReader(ApiServer server, boolean listsWholeKinds) {
        reader = new InventoryReader(server);
        this.listsWholeKinds = listsWholeKinds;
    }

    /** Asks for each object by its name. */
    static DeliveryReader forOne(ApiServer server) {
        return new DeliveryReader(server, false);
    }

    /** Lists each kind once. */
    static DeliveryReader forMany(ApiServer server) {
        return new DeliveryReader(server, true);
    }

    Optional<Delivery> read(ObjectRef source) {
        return new Deliveries(this::find).of(source);
    }

    /** A workload's marks do not say which namespace Argo CD runs in, so every namespace is searched. */
    private Optional<JsonNode> find(ObjectRef wanted) {
        List<JsonNode> found = Stream.ofNullable(KINDS.get(wanted.kind()))
                .map(kind -> listsWholeKinds ? kind : named(kind, wanted.name()))
                .flatMap(kind -> listed.computeIfAbsent(kind, this::list).stream())
                .filter(entry -> entry.getKey().name().equals(wanted.name())
                        && (wanted.namespace() == null
                                || wanted.namespace().equals(entry.getKey().namespace())))
                .map(Map.Entry::getValue)
                .toList();
        return found.size() == 1 ? Optional.of(found.get(0)) : Optional.empty();
    }

    private static ListedKind named(ListedKind kind, String name) {
        String query = kind.query() + "&fieldSelector=" + Request.encode("metadata.name=" + name);
        return new ListedKind(kind.group(), kind.plural(), kind.kind(), true, query);
    }

    /** The status of an Application lists all its resources, and is most of its size. */
    private List<Map.Entry<ObjectRef, JsonNode>> list(ListedKind kind) {
        return PortException.ifReadable(() -> reader.<Map.Entry<ObjectRef, JsonNode>>list(
                        kind,
                        (object, ref) ->
                                Optional.of(Map.entry(ref, object.asObject().without("status")))))
                .orElse(List.of());
    }
}
