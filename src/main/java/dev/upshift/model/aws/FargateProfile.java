package dev.upshift.model.aws;

import java.util.List;
import java.util.Map;

public record FargateProfile(String name, Status status, List<Selector> selectors) {
    /** The namespace, label keys and label values may hold the wildcards {@code *} and {@code ?}. */
    public record Selector(String namespace, Map<String, String> labels) {}
}
