package dev.upshift.manifest;

import static java.util.Objects.requireNonNull;

import dev.upshift.manifest.tree.Document;
import dev.upshift.manifest.tree.Mapping;
import dev.upshift.manifest.tree.Trees;
import dev.upshift.manifest.tree.Unreadable;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Source;
import dev.upshift.model.UnreadableSource;
import dev.upshift.model.kube.ApiUse;
import dev.upshift.model.kube.Inventory;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/**
 * Extracts from one Kubernetes object the facts that rules need. It is used for files, Helm manifests and clusters.
 *
 * @param isDeprecated which API versions are worth noting
 */
public record KubeObjectReader(Predicate<String> isDeprecated, Inventory.Builder found) {
    static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";
    private static final String MANAGED_FIELDS = "managedFields";

    /** The control plane's own entries stay behind from earlier versions, and mean nothing. */
    private static final Pattern OWN_MANAGER = Pattern.compile(
            "api-priority-and-fairness-config-.*|kube-apiserver|kube-controller-manager|kube-scheduler|before-first-apply");

    public static ObjectRef refOf(JsonNode object, String apiVersion, String kind) {
        JsonNode metadata = object.path("metadata");
        String namespace = Trees.text(metadata, "namespace");
        String name = Trees.text(metadata, "name");
        return new ObjectRef(
                apiVersion,
                kind,
                namespace.isEmpty() ? null : namespace,
                name.isEmpty() ? Trees.text(metadata, "generateName") : name);
    }

    /** Reads an object as its author wrote it, so its own apiVersion counts. */
    void readWritten(JsonNode object, ObjectRef ref, Source source) {
        if (!Patches.deletes(object)) {
            note(ref, requireNonNull(ref.apiVersion()), source);
        }
        readServed(object, ref, source);
    }

    /** Reads an object as an API server returned it, converted to whichever version was requested. */
    public void readServed(JsonNode object, ObjectRef ref, Source source) {
        JsonNode metadata = object.path("metadata");
        Set<String> seen = new HashSet<>(Set.of(requireNonNull(ref.apiVersion())));
        JsonNode annotations = metadata.path("annotations");
        String annotation = Trees.text(annotations, LAST_APPLIED);
        if (!annotation.isBlank()) {
            Source place = placed(source, annotations, LAST_APPLIED).as(Source.Type.LAST_APPLIED, null);
            Optional<String> applied = appliedVersion(annotation);
            if (applied.isEmpty()) {
                found.add(UnreadableSource.of(
                        place,
                        "The last-applied annotation of " + ref
                                + " is not valid JSON, so the API version that it was applied as is unknown."));
            } else if (seen.add(applied.get())) {
                note(ref, applied.get(), place);
            }
        }
        for (JsonNode entry : metadata.path(MANAGED_FIELDS)) {
            String manager = Trees.text(entry, "manager");
            if (!OWN_MANAGER.matcher(manager).matches() && seen.add(Trees.text(entry, "apiVersion"))) {
                note(
                        ref,
                        Trees.text(entry, "apiVersion"),
                        placed(source, entry, "apiVersion").as(Source.Type.MANAGED_FIELDS, manager));
            }
        }
        readFeatureUsages(object, ref, source);
    }

    /** Reads the manifest in a Helm release. A namespaced object that names no namespace is in the release's. */
    void readStored(String manifest, Source source, String namespace, Set<String> clusterScoped) {
        for (Document document : Document.split(manifest)) {
            try {
                for (ManifestObject object : ManifestObject.parse(document.text(), document.firstLine())) {
                    ObjectRef ref = object.ref();
                    boolean placed = ref.namespace() != null || clusterScoped.contains(ref.kind());
                    ObjectRef installed =
                            placed ? ref : new ObjectRef(ref.apiVersion(), ref.kind(), namespace, ref.name());
                    note(installed, requireNonNull(ref.apiVersion()), source);
                    readFeatureUsages(object.tree(), installed, source);
                }
            } catch (Unreadable e) {
                found.add(UnreadableSource.of(
                        source, "A document of Helm release " + source.name() + " cannot be read. " + e.reason()));
            }
        }
    }

    void readFeatureUsages(JsonNode object, ObjectRef ref, Source source) {
        InspectedObject subject = new InspectedObject(object, ref, source, found::add);
        Detectors.ALL.forEach(detector -> detector.accept(subject));
    }

    void note(ObjectRef ref, String apiVersion, Source source) {
        if (isDeprecated.test(apiVersion)) {
            found.add(new ApiUse(new ObjectRef(apiVersion, ref.kind(), ref.namespace(), ref.name()), source));
        }
    }

    private static Source placed(Source source, JsonNode parent, String key) {
        return source.type() == Source.Type.FILE ? Mapping.placeOf(parent, key, source) : source;
    }

    /** Empty unless the annotation is a JSON object. */
    private static Optional<String> appliedVersion(String annotation) {
        try {
            return Trees.json(annotation, 1).stream()
                    .findFirst()
                    .filter(JsonNode::isObject)
                    .map(applied -> Trees.text(applied, "apiVersion"));
        } catch (Unreadable e) {
            return Optional.empty();
        }
    }
}
