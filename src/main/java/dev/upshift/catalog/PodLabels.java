package dev.upshift.catalog;

import java.util.Map;

/** The labels by which the catalog recognises pods. */
final class PodLabels {
    private PodLabels() {}

    /** A wanted value of {@code *} matches any value. An empty set of wanted labels matches no pod. */
    static boolean match(Map<String, String> wanted, Map<String, String> labels) {
        for (Map.Entry<String, String> label : wanted.entrySet()) {
            String value = labels.get(label.getKey());
            if (value == null
                    || !(label.getValue().equals("*") || label.getValue().equals(value))) {
                return false;
            }
        }
        return !wanted.isEmpty();
    }
}
