package dev.upshift.model;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Names a Kubernetes object, or an AWS resource (kinds {@code Cluster}, {@code Nodegroup}, {@code Addon}). */
public record ObjectRef(
        @Nullable String apiVersion, String kind, @Nullable String namespace, String name)
        implements Comparable<ObjectRef> {

    public static ObjectRef of(String kind, String name) {
        return new ObjectRef(null, kind, null, name);
    }

    public static ObjectRef of(String kind, String namespace, String name) {
        return new ObjectRef(null, kind, namespace, name);
    }

    // Written out, name first: large clusters look these up millions of times, and the generated ones are slow to warm
    // up.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ObjectRef ref
                && name.equals(ref.name)
                && Objects.equals(namespace, ref.namespace)
                && kind.equals(ref.kind)
                && Objects.equals(apiVersion, ref.apiVersion);
    }

    @Override
    public int hashCode() {
        // With a small multiplier, numbered names in numbered namespaces collide.
        return (name.hashCode() * 0x9E3779B1 + Objects.hashCode(namespace)) * 31 + kind.hashCode();
    }

    public boolean is(ObjectKind other) {
        return kind.equals(other.toString());
    }

    /** {@code namespace/name}, or the name alone. */
    public String path() {
        return namespace == null ? name : namespace + "/" + name;
    }

    @Override
    public int compareTo(ObjectRef other) {
        return toString().compareTo(other.toString());
    }

    @Override
    public String toString() {
        return kind + " " + path();
    }
}
