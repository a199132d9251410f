package dev.upshift.model.kube;

import dev.upshift.model.ObjectRef;
import org.jspecify.annotations.Nullable;

/**
 * A PersistentVolumeClaim.
 *
 * @param zone the zone that its volume is tied to, if any
 * @param node the host name of the node that holds its volume, if that is a local one
 */
public record VolumeClaim(
        String namespace,
        String name,
        boolean bound,
        @Nullable String zone,
        @Nullable String node) {
    public ObjectRef ref() {
        return ObjectRef.of("PersistentVolumeClaim", namespace, name);
    }
}
