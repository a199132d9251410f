package dev.upshift.kube;

import dev.upshift.kube.client.ApiServer;
import dev.upshift.kube.client.ListedKind;
import dev.upshift.kube.client.Request;
import dev.upshift.kube.mapping.Deliveries;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.controller.Delivery;
import dev.upshift.port.PortException;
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

    DeliveryReader(ApiServer server) {
        reader = new InventoryReader(server);
    }

    Optional<Delivery> read(ObjectRef source) {
        return new Deliveries(this::find).of(source);
    }

    /** A workload's marks do not say which namespace Argo CD runs in, so every namespace is searched. */
    private Optional<JsonNode> find(ObjectRef wanted) {
        return Optional.ofNullable(KINDS.get(wanted.kind()))
                .map(kind -> new ListedKind(
                        kind.group(),
                        kind.plural(),
                        kind.kind(),
                        true,
                        kind.query() + "&fieldSelector=" + Request.encode("metadata.name=" + wanted.name())))
                .flatMap(named -> PortException.ifReadable(() -> reader.list(
                        named,
                        (object, ref) -> Optional.of(object)
                                .filter(unused -> wanted.namespace() == null
                                        || wanted.namespace().equals(ref.namespace())))))
                .filter(found -> found.size() == 1)
                .map(found -> found.get(0));
    }
}
