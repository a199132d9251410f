package dev.upshift.model.aws;

import org.jspecify.annotations.Nullable;

/** The control plane, node group or add-on that an update changes. ListUpdates and DescribeUpdate both require it. */
public record UpdateSubject(Kind kind, @Nullable String name) {
    public static final UpdateSubject CLUSTER = new UpdateSubject(Kind.CLUSTER, null);

    public enum Kind {
        CLUSTER,
        NODEGROUP,
        ADDON
    }

    public static UpdateSubject nodegroup(String name) {
        return new UpdateSubject(Kind.NODEGROUP, name);
    }

    public static UpdateSubject addon(String name) {
        return new UpdateSubject(Kind.ADDON, name);
    }

    @Override
    public String toString() {
        return switch (kind) {
            case CLUSTER -> "the control plane";
            case NODEGROUP -> "node group " + name;
            case ADDON -> "add-on " + name;
        };
    }
}
