package dev.upshift.manifest;

import static java.util.Objects.requireNonNull;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.Source;
import dev.upshift.model.kube.ApiUse;
import dev.upshift.model.kube.Inventory;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Extracts from one Kubernetes object the facts that rules need. It is used for files, Helm manifests and clusters. */
public final class KubeObjectReader {
    static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";
    static final String MANAGED_FIELDS = "managedFields";

    /** The control plane's own entries stay behind from earlier versions, and mean nothing. */
    private static final Pattern OWN_MANAGER = Pattern.compile(
            "api-priority-and-fairness-config-.*|kube-apiserver|kube-controller-manager|kube-scheduler|before-first-apply");

    private final Predicate<String> isFading;
    private final Inventory.Builder found;

    /** @param isFading which API versions are worth noting */
    public KubeObjectReader(Predicate<String> isFading, Inventory.Builder found) {
        this.isFading = isFading;
        this.found = found;
    }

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
        note(ref, requireNonNull(ref.apiVersion()), source);
        readServed(object, ref, source);
    }

    /** Reads an object as an API server returned it, converted to whichever version was requested. */
    public void readServed(JsonNode object, ObjectRef ref, Source source) {
        JsonNode metadata = object.path("metadata");
        Set<String> seen = new HashSet<>(Set.of(requireNonNull(ref.apiVersion())));
        JsonNode annotations = metadata.path("annotations");
        String applied = appliedVersion(Trees.text(annotations, LAST_APPLIED));
        if (seen.add(applied)) {
            note(ref, applied, placed(source, annotations, LAST_APPLIED).as(Source.Type.LAST_APPLIED, null));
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
        readTraits(object, ref, source);
    }

    void readTraits(JsonNode object, ObjectRef ref, Source source) {
        InspectedObject subject = new InspectedObject(object, ref, source, found::add);
        Detectors.ALL.forEach(detector -> detector.inspect().accept(subject));
    }

    void note(ObjectRef ref, String apiVersion, Source source) {
        if (isFading.test(apiVersion)) {
            found.add(new ApiUse(new ObjectRef(apiVersion, ref.kind(), ref.namespace(), ref.name()), source));
        }
    }

    private static Source placed(Source source, JsonNode parent, String key) {
        return source.type() == Source.Type.FILE
                ? source.at(Mapping.lineOf(parent, key).orElse(source.line()))
                : source;
    }

    /** kubectl also ignores an annotation that is not JSON. */
    private static String appliedVersion(String annotation) {
        try {
            return annotation.isBlank()
                    ? ""
                    : Trees.parse(annotation, 1).stream()
                            .findFirst()
                            .map(applied -> Trees.text(applied, "apiVersion"))
                            .orElse("");
        } catch (Unreadable e) {
            return "";
        }
    }
}
