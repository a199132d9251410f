package dev.upshift.kube.mapping;

import dev.upshift.kube.client.KubeFields;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.controller.Delivery;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Follows an Argo CD or Flux object to its repositories.
 *
 * @param objects looks up a GitOps object, and gives nothing for one that cannot be read
 */
public record Deliveries(Function<ObjectRef, Optional<JsonNode>> objects) {
    /** The first of these that an OCIRepository has decides its version. */
    private static final List<String> OCI_REFERENCES = List.of("digest", "semver", "tag");

    private static final List<String> GIT_REFERENCES = List.of("commit", "name", "semver", "tag", "branch");

    public Optional<Delivery> of(ObjectRef source) {
        return objects.apply(source).map(object -> switch (source.kind()) {
            case "Application" -> ofApplication(source, object);
            case "HelmRelease" -> ofHelmRelease(source, object);
            default -> Delivery.ofManifests(foldersOf(source, object), /* skipsCrds= */ false);
        });
    }

    private Delivery ofApplication(ObjectRef ref, JsonNode application) {
        Map<String, JsonNode> sources = sourcesOf(application);
        List<Delivery.ChartField> charts = new ArrayList<>();
        sources.forEach((field, source) -> chartOf(source)
                .ifPresent(chart -> charts.add(
                        new Delivery.ChartField(chart, urlOf(source, "repoURL"), ref, field + ".targetRevision"))));
        ObjectRef set = Optional.of(
                        KubeFields.where(application.at("/metadata/ownerReferences"), "kind", "ApplicationSet"))
                .filter(JsonNode::isObject)
                .map(owner -> ObjectRef.of(
                        "ApplicationSet", KubeFields.namespace(application), KubeFields.text(owner, "name")))
                .orElse(null);
        return new Delivery(
                List.copyOf(charts),
                foldersOf(ref, application),
                definitionOf(application),
                set,
                sources.values().stream()
                        .anyMatch(source -> source.at("/helm/skipCrds").asBoolean(false)));
    }

    /** By their fields. Argo CD ignores {@code source} when there are {@code sources}. */
    private static Map<String, JsonNode> sourcesOf(JsonNode application) {
        Map<String, JsonNode> sources = new LinkedHashMap<>();
        application.at("/spec/sources").forEach(source -> sources.put("spec.sources[" + sources.size() + "]", source));
        return sources.isEmpty() ? Map.of("spec.source", application.at("/spec/source")) : sources;
    }

    private static Optional<String> chartOf(JsonNode source) {
        return Optional.ofNullable(KubeFields.optionalText(source, "chart"))
                .or(() -> Optional.of(urlOf(source, "repoURL")).filter(url -> url.startsWith("oci://")))
                .map(Deliveries::lastSegment);
    }

    private Delivery ofHelmRelease(ObjectRef ref, JsonNode release) {
        boolean skipsCrds =
                !KubeFields.text(release.at("/spec/upgrade"), "crds").equals("CreateReplace");
        JsonNode chartRef = release.at("/spec/chartRef");
        if (!chartRef.isObject()) {
            return ofHelmChart(ref, release, "spec.chart.spec", skipsCrds);
        }
        ObjectRef holder = referenceIn(chartRef, release);
        JsonNode chart = objects.apply(holder).orElse(KubeFields.object());
        if (holder.kind().equals("HelmChart")) {
            return ofHelmChart(holder, chart, "spec", skipsCrds);
        }
        String url = urlOf(chart.path("spec"), "url");
        String field = OCI_REFERENCES.stream()
                .filter(chart.at("/spec/ref")::hasNonNull)
                .findFirst()
                .orElse("tag");
        return new Delivery(
                List.of(new Delivery.ChartField(
                        lastSegment(url), url.isEmpty() ? null : url, holder, "spec.ref." + field)),
                List.of(),
                definitionOf(chart),
                null,
                skipsCrds);
    }

    /** Flux ignores the version of a chart that comes from git. */
    private Delivery ofHelmChart(ObjectRef ref, JsonNode object, String field, boolean skipsCrds) {
        JsonNode spec = object.at("/" + field.replace('.', '/'));
        ObjectRef from = referenceIn(spec.path("sourceRef"), object);
        Optional<JsonNode> source = objects.apply(from);
        String chart = KubeFields.text(spec, "chart");
        if (from.kind().equals("GitRepository") || from.kind().equals("Bucket")) {
            return Delivery.ofManifests(List.of(folderOf(from, source, chart)), skipsCrds);
        }
        String repository =
                source.map(found -> urlOf(found.path("spec"), "url")).orElse(null);
        return new Delivery(
                List.of(new Delivery.ChartField(chart, repository, ref, field + ".version")),
                List.of(),
                definitionOf(object),
                null,
                skipsCrds);
    }

    /** The folder of the Application or Kustomization that has applied the object, if it has just one. */
    private Delivery.@Nullable Folder definitionOf(JsonNode object) {
        return Optional.ofNullable(GitOpsSources.of(object))
                .filter(parent -> !parent.kind().equals("HelmRelease"))
                .flatMap(parent -> objects.apply(parent).map(found -> foldersOf(parent, found)))
                .filter(folders -> folders.size() == 1)
                .map(folders -> folders.get(0))
                .orElse(null);
    }

    private List<Delivery.Folder> foldersOf(ObjectRef ref, JsonNode object) {
        if (ref.is(ObjectKind.APPLICATION)) {
            return sourcesOf(object).values().stream()
                    .filter(source -> chartOf(source).isEmpty() && source.hasNonNull("path"))
                    .map(source -> new Delivery.Folder(
                            urlOf(source, "repoURL"),
                            KubeFields.text(source, "path"),
                            KubeFields.optionalText(source, "targetRevision")))
                    .toList();
        }
        ObjectRef from = referenceIn(object.at("/spec/sourceRef"), object);
        return List.of(
                folderOf(from, objects.apply(from), object.at("/spec/path").asString("./")));
    }

    private static Delivery.Folder folderOf(ObjectRef from, Optional<JsonNode> source, String path) {
        return source.map(found -> new Delivery.Folder(
                        urlOf(found.path("spec"), "url"),
                        path,
                        GIT_REFERENCES.stream()
                                .flatMap(key -> Stream.ofNullable(KubeFields.optionalText(found.at("/spec/ref"), key)))
                                .findFirst()
                                .orElse(null)))
                .orElse(new Delivery.Folder(from.toString(), path, null));
    }

    private static ObjectRef referenceIn(JsonNode reference, JsonNode holder) {
        return ObjectRef.of(
                KubeFields.text(reference, "kind"),
                Objects.requireNonNullElse(
                        KubeFields.optionalText(reference, "namespace"), KubeFields.namespace(holder)),
                KubeFields.text(reference, "name"));
    }

    /** Without a token or a password, because it goes into snapshots and plans. */
    private static String urlOf(JsonNode parent, String field) {
        return KubeFields.text(parent, field)
                .replaceFirst("://(?!git@)[^/]*@", "://")
                .replaceFirst("\\?.*", "");
    }

    private static String lastSegment(String url) {
        return url.substring(url.lastIndexOf('/') + 1);
    }
}
