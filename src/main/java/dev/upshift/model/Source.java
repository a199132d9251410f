package dev.upshift.model;

import org.jspecify.annotations.Nullable;

/**
 * An API, file or other place that Upshift read, or tried to read.
 *
 * @param name narrows the type to one thing, such as one add-on's versions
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
        LOCK,
        SCALING_GROUPS,
        RESERVATIONS,
        VPC_ENDPOINTS,
        TYPE_OFFERINGS,
        CRON_JOBS,
        SERVICES,
        FARGATE_LOGGING,
        AWS_AUTH,
        GROUP_DETAILS,
        TEMPLATE_DETAILS,
        MACHINES,
        INSTALLATIONS,
        RELEASE_HISTORY,
        CRDS,
        NODE_POOLS,
        METRIC_USES,
        CONTROLLER_ROLE,
        OPEN_RESERVATIONS,
        /** A manifest in a file. */
        FILE,
        /** A literal line of a chart's template that was not rendered. */
        TEMPLATE,
        /** A line of a template that only some clusters get, where the scan cannot tell whether the target is one. */
        TEMPLATE_FALLBACK,
        /** An object inside something that deploys it, such as a chart's {@code extraObjects}. The name says where. */
        EMBEDDED,
        /** An object inside something that may or may not deploy it, such as a ConfigMap. The name says where. */
        QUOTED,
        /** A resource of Terraform whose type decides the API version. The name is the type. */
        RESOURCE_TYPE,
        /** A field that names another object or its API version. The name is the field's. */
        REFERENCE,
        /** What a patch or a replacement selects. The name is the field's. */
        PATCH_TARGET,
        /** The output of helm or kustomize for a folder. */
        RENDERED,
        /** The manifest that a Helm release has stored. */
        HELM,
        HELM_HOOK,
        LAST_APPLIED,
        MANAGED_FIELDS,
        /** Objects as the cluster holds them. */
        OBJECTS,
        /** The API server's count of deprecated calls. */
        METRIC,
        /** A Terraform plan. The name is the attribute at fault. */
        TERRAFORM;

        /** If one of these cannot be read, no plan is made and no gate passes. */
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

    public static Source inFile(String file, @Nullable Integer line) {
        return new Source(Type.FILE, null, file, line);
    }

    /** The same place, as another kind of evidence. */
    public Source as(Type otherType, @Nullable String otherName) {
        return new Source(otherType, otherName, file, line);
    }

    public Source at(@Nullable Integer otherLine) {
        return new Source(type, name, file, otherLine);
    }

    @Override
    public String toString() {
        return Names.of(type) + (name == null ? "" : " (" + name + ")");
    }
}
