package dev.upshift.model;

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
