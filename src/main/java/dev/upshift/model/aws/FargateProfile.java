package dev.upshift.model.aws;

import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import java.util.List;
import java.util.Map;

public record FargateProfile(String name, Status status, List<Selector> selectors) {
    /** On each Fargate pod, naming its profile. In a template, it chooses among those that match. */
    public static final String POD_LABEL = "eks.amazonaws.com/fargate-profile";

    public static ObjectRef refOf(String name) {
        return ObjectKind.FARGATE_PROFILE.named(name);
    }
    /** The namespace, label keys and label values may hold the wildcards {@code *} and {@code ?}. */
    public record Selector(String namespace, Map<String, String> labels) {}
}
