package dev.upshift.manifest;

import static java.util.Objects.requireNonNullElse;

import dev.upshift.manifest.tree.Mapping;
import dev.upshift.manifest.tree.Trees;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Source;
import dev.upshift.model.kube.FeatureUsage;
import java.util.Set;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;

/** One object under inspection, with the collector for the feature usages found in it. */
record InspectedObject(JsonNode tree, ObjectRef ref, Source source, Consumer<FeatureUsage> found) {

    /** Whether it is of this kind and API group. The core group is {@code ""}. */
    boolean is(String group, String kind) {
        return ref.kind().equals(kind) && group().equals(group);
    }

    boolean isCore(ObjectKind kind) {
        return is("", kind.toString());
    }

    private String group() {
        String apiVersion = requireNonNullElse(ref.apiVersion(), "");
        return apiVersion.substring(0, Math.max(0, apiVersion.indexOf('/')));
    }

    /** Custom resources are exempt from the rules for Kubernetes's own kinds. */
    boolean isBuiltIn() {
        return !group().contains(".")
                || Set.of("networking.k8s.io", "discovery.k8s.io").contains(group());
    }

    JsonNode at(String pointer) {
        return tree.at(pointer);
    }

    /** Empty unless a scalar is at the pointer. */
    String text(String pointer) {
        return Trees.textOf(at(pointer));
    }

    /** The pod, or the template of the pods that it makes: whatever has the {@code metadata} and the {@code spec}. */
    JsonNode pod() {
        return switch (ref.kind()) {
            case "Pod" -> tree;
            case "CronJob" -> at("/spec/jobTemplate/spec/template");
            case "PodTemplate" -> at("/template");
            default -> at("/spec/template");
        };
    }

    /** The key determines the finding's line. A stored manifest has no file, so there the source's own line is kept. */
    void has(FeatureUsage.Kind kind, JsonNode parent, String key, String detail) {
        boolean inPlace = source.type() == Source.Type.FILE || source.type() == Source.Type.TEMPLATE;
        found.accept(new FeatureUsage(kind, ref, inPlace ? Mapping.placeOf(parent, key, source) : source, detail));
    }

    void has(FeatureUsage.Kind kind) {
        has(kind, tree, "kind", "");
    }
}
