package dev.upshift.model;

import org.jspecify.annotations.Nullable;

/**
 * Where evidence came from, or should have come from.
 *
 * @param name narrows the type to one thing, such as one add-on's builds
 */
public record Source(
        Type type,
        @Nullable String name,
        @Nullable String file,
        @Nullable Integer line) {
    public enum Type {
        CLUSTER,
        NODEGROUPS,
        ADDONS,
        FARGATE_PROFILES,
        UPDATES,
        INSIGHTS,
        CLUSTER_VERSIONS,
        ADDON_BUILDS,
        ADDON_SCHEMA,
        AMI_RELEASES,
        LAUNCH_TEMPLATES,
        SUBNETS,
        INSTANCE_TYPES,
        QUOTAS,
        SERVER_VERSION,
        NODES,
        PODS,
        WORKLOADS,
        BUDGETS,
        CLAIMS,
        LOAD_BALANCERS,
        DEFAULT_ADDONS,
        LOCK;

        /** Without these no plan is made and no gate opens. */
        public boolean isEssential() {
            return switch (this) {
                case CLUSTER, NODEGROUPS, ADDONS, NODES, PODS, BUDGETS -> true;
                default -> false;
            };
        }
    }

    public static Source of(Type type) {
        return new Source(type, null, null, null);
    }

    public static Source of(Type type, String name) {
        return new Source(type, name, null, null);
    }

    @Override
    public String toString() {
        return Names.of(type) + (name == null ? "" : " (" + name + ")");
    }
}
