package dev.upshift.model.kube;

import dev.upshift.model.ObjectRef;
import org.jspecify.annotations.Nullable;

/**
 * A PersistentVolumeClaim.
 *
 * @param zone the zone that its volume is tied to, if any
 */
public record VolumeClaim(
        String namespace,
        String name,
        boolean bound,
        @Nullable String zone) {
    public ObjectRef ref() {
        return ObjectRef.of("PersistentVolumeClaim", namespace, name);
    }
}
