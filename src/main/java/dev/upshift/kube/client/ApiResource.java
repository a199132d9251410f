package dev.upshift.kube.client;

import dev.upshift.model.Names;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.kube.Workload;
import org.jspecify.annotations.Nullable;

/** The resources that Upshift uses, each at its preferred version: asking for an older one would trip EKS's insights. */
public enum ApiResource {
    NODES("api/v1"),
    PODS("api/v1"),
    NAMESPACES("api/v1"),
    MUTATING_WEBHOOK_CONFIGURATIONS("apis/admissionregistration.k8s.io/v1"),
    VALIDATING_WEBHOOK_CONFIGURATIONS("apis/admissionregistration.k8s.io/v1"),
    SERVICES("api/v1"),
    SECRETS("api/v1"),
    EVENTS("api/v1"),
    CONFIG_MAPS("api/v1"),
    SERVICE_ACCOUNTS("api/v1"),
    PERSISTENT_VOLUMES("api/v1"),
    PERSISTENT_VOLUME_CLAIMS("api/v1"),
    DEPLOYMENTS("apis/apps/v1"),
    STATEFUL_SETS("apis/apps/v1"),
    DAEMON_SETS("apis/apps/v1"),
    CRON_JOBS("apis/batch/v1"),
    ENDPOINT_SLICES("apis/discovery.k8s.io/v1"),
    POD_DISRUPTION_BUDGETS("apis/policy/v1"),
    INGRESSES("apis/networking.k8s.io/v1"),
    CUSTOM_RESOURCE_DEFINITIONS("apis/apiextensions.k8s.io/v1"),
    NODE_POOLS("apis/karpenter.sh/v1"),
    EC2_NODE_CLASSES("apis/karpenter.k8s.aws/v1"),
    LEASES("apis/coordination.k8s.io/v1");

    private final String root;

    ApiResource(String root) {
        this.root = root;
    }

    public static ApiResource of(Workload.Kind kind) {
        return switch (kind) {
            case DEPLOYMENT -> DEPLOYMENTS;
            case STATEFUL_SET -> STATEFUL_SETS;
            case DAEMON_SET -> DAEMON_SETS;
        };
    }

    /** Returns the resource of a workload or a CronJob. */
    public static ApiResource of(ObjectRef templated) {
        return Workload.Kind.of(templated).map(ApiResource::of).orElse(CRON_JOBS);
    }

    /** Returns the resource name as it appears in URLs and RBAC rules. */
    String plural() {
        return Names.of(this).replace("-", "");
    }

    public String path(@Nullable String namespace) {
        return "/" + root + (namespace == null ? "" : "/namespaces/" + Request.encode(namespace)) + "/" + plural();
    }

    public String path(@Nullable String namespace, String name) {
        return path(namespace) + "/" + Request.encode(name);
    }
}
