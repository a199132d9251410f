package dev.upshift.model.kube;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import org.jspecify.annotations.Nullable;

/**
 * A PersistentVolumeClaim.
 *
 * @param zone the zone that its volume is tied to, if any
 * @param node the host name of the node that holds its volume, if that is a local one
 * @param shared several nodes can mount it at once
 */
public record VolumeClaim(
        String namespace,
        String name,
        boolean bound,
        @Nullable String zone,
        @Nullable String node,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean shared) {
    /** A bound claim of one pod, whose volume is in this Availability Zone, if in any. */
    public static VolumeClaim boundIn(@Nullable String zone, String namespace, String name) {
        return new VolumeClaim(namespace, name, true, zone, null, false);
    }

    public ObjectRef ref() {
        return ObjectKind.PERSISTENT_VOLUME_CLAIM.named(namespace, name);
    }
}
