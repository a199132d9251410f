package dev.upshift.manifest;

import java.util.Set;
import java.util.function.Consumer;

/**
 * Finds one family of {@code FeatureUsage}s. It must find nothing in an object that has none of its keys and is of none
 * of its kinds, because such objects may never be parsed.
 */
record Detector(Set<String> keys, Set<String> kinds, Consumer<InspectedObject> inspect) {

    static Detector ofKeys(Consumer<InspectedObject> inspect, String... keys) {
        return new Detector(Set.of(keys), Set.of(), inspect);
    }

    static Detector ofKind(String group, String kind, Consumer<InspectedObject> inspect) {
        return new Detector(Set.of(), Set.of(kind), subject -> {
            if (subject.is(group, kind)) {
                inspect.accept(subject);
            }
        });
    }
}
