package dev.upshift.model.kube;

import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A test Deployment that Upshift creates. It shows, by becoming Ready, that something works. Its pods stay off Fargate.
 *
 * @param labels besides {@link #LABEL}
 * @param resolves a host name that its readiness probe looks up
 */
public record Canary(
        String namespace,
        String name,
        Image image,
        int replicas,
        Map<String, String> labels,
        Map<String, String> nodeSelector,
        List<Toleration> tolerations,
        @Nullable String resolves) {
    /** On the Deployment and its pods, with its name for a value. Nothing without it is ever deleted. */
    public static final String LABEL = "upshift.dev/canary";

    public static final Resources REQUESTS = new Resources(10, 16L << 20, 0);

    public ObjectRef ref() {
        return ObjectKind.DEPLOYMENT.named(namespace, name);
    }

    public Map<String, String> podLabels() {
        Map<String, String> all = new TreeMap<>(labels);
        all.put(LABEL, name);
        return all;
    }
}
