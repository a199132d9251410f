package dev.upshift.model.access;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An IAM or Kubernetes RBAC permission that an identity may have. */
public sealed interface Permission {
    /** Without its resource, such as {@code iam:PassRole} or {@code patch nodes}. */
    String action();

    /** The object of the action, as a phrase that can follow it. Empty if the action applies to all objects. */
    String scope();

    /** @param context the values of the condition keys that AWS will evaluate the policies with */
    record Iam(String action, String resource, Map<String, String> context) implements Permission {
        @Override
        public String scope() {
            return resource.equals("*") ? "" : " on " + resource;
        }
    }

    /**
     * @param resource with any subresource, such as {@code pods/eviction}
     * @param namespace missing for all namespaces, and for a resource that has none
     */
    record Rbac(
            String verb,
            String group,
            String resource,
            @Nullable String namespace,
            @Nullable String name) implements Permission {
        /** Full access, which only a cluster administrator has. */
        public static final Rbac EVERYTHING = new Rbac("*", "*", "*", null, null);

        @Override
        public String action() {
            return equals(EVERYTHING) ? "cluster-admin" : verb + " " + resource + (group.isEmpty() ? "" : "." + group);
        }

        @Override
        public String scope() {
            return (name == null ? "" : " named " + name) + (namespace == null ? "" : " in namespace " + namespace);
        }

        public Rbac everywhere() {
            return new Rbac(verb, group, resource, null, null);
        }
    }
}
