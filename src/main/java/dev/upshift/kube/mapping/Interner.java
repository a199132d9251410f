package dev.upshift.kube.mapping;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.kube.PodSpec;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/** Keeps one copy of equal values within a list, since a workload's pods differ in little but their names. */
final class Interner {
    private final Map<String, String> strings = new HashMap<>();
    private final Map<Map<String, String>, Map<String, String>> labelSets = new HashMap<>();
    private final Map<PodSpec, PodSpec> specs = new HashMap<>();
    private final Map<ObjectRef, ObjectRef> refs = new HashMap<>();

    String text(String text) {
        return strings.computeIfAbsent(text, Function.identity());
    }

    Map<String, String> labels(JsonNode labels) {
        Map<String, String> copy = new TreeMap<>();
        labels.properties()
                .forEach(label ->
                        copy.put(text(label.getKey()), text(label.getValue().asString(""))));
        return labelSets.computeIfAbsent(copy, Collections::unmodifiableMap);
    }

    PodSpec spec(PodSpec spec) {
        return specs.computeIfAbsent(spec, Function.identity());
    }

    ObjectRef ref(ObjectRef ref) {
        return refs.computeIfAbsent(ref, Function.identity());
    }
}
