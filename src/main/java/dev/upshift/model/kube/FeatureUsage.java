package dev.upshift.model.kube;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.Source;

/**
 * An object's use of a feature that a Kubernetes version may change or remove.
 *
 * @param detail distinguishes it from others of its kind in the object, such as a volume's name. Never a secret.
 */
public record FeatureUsage(Kind kind, ObjectRef object, Source source, String detail) {

    /** Those that the catalog lists as breaking changes are rules of the same name. Other rules use the rest. */
    public enum Kind {
        LEGACY_TOKEN_SECRET,
        NO_STORAGE_CLASS,
        APPARMOR_ANNOTATION,
        ANONYMOUS_ACCESS,
        ENFORCE_MOUNTABLE_SECRETS,
        NODE_CLASS_AL2,
        ENDPOINTS_API,
        VOLUME_ATTRIBUTES_CLASS,
        IPVS_MODE,
        INGRESS_NGINX_RETIRED,
        GIT_REPO_VOLUME,
        MALFORMED_ADDRESS,
        SERVICE_EXTERNAL_IPS,
        DROPPED_METRIC,
        AUTO_MODE_CONSOLIDATION,
        BOTTLEROCKET_ROOT_VOLUME,
        SELINUX_MOUNT_DRIVER,
        DO_NOT_DISRUPT_NODE,
        STALE_STORED_VERSION,
        UNAVAILABLE_API_SERVICE,
        EVICTION_WEBHOOK,
        POD_WEBHOOK_WITHOUT_SERVICE,
        /** The detail is the range of Kubernetes versions that a chart accepts. */
        CHART_KUBE_VERSION,
        /** The detail is the Kubernetes version that a file gives a cluster. */
        CLUSTER_VERSION_IN_FILE,
        /** The detail is the Kubernetes version for which a tool is told to render charts. */
        RENDERING_VERSION,
        AMAZON_LINUX_2_IN_FILE
    }
}
