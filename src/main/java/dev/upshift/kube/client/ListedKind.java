package dev.upshift.kube.client;

import dev.upshift.model.kube.Inventory;
import java.util.List;

/**
 * A kind that the inventory lists.
 *
 * @param group {@code ""} for the core group
 * @param whole more than the metadata is needed
 * @param query narrows the list, and sets the size of its pages
 */
public record ListedKind(String group, String plural, String kind, boolean whole, String query) {
    public static final ListedKind CRDS = new ListedKind(
            "apiextensions.k8s.io", "customresourcedefinitions", "CustomResourceDefinition", true, "limit=50");

    private static final String ALL = "limit=" + Request.PAGE_SIZE;
    private static final String ADMISSION = "admissionregistration.k8s.io";
    private static final String FLOW_CONTROL = "flowcontrol.apiserver.k8s.io";
    private static final String NETWORKING = "networking.k8s.io";
    private static final String RBAC = "rbac.authorization.k8s.io";
    private static final String STORAGE = "storage.k8s.io";

    /** Each Secret can be as large as a megabyte, and superseded revisions are never needed. */
    private static final String HELMS = "limit=25&labelSelector=" + Request.encode("owner=helm,status!=superseded");

    public static List<ListedKind> of(Inventory.Part part) {
        return switch (part) {
            case WORKLOADS ->
                List.of(
                        whole("apps", "deployments", "Deployment"),
                        whole("apps", "statefulsets", "StatefulSet"),
                        whole("apps", "daemonsets", "DaemonSet"),
                        whole("batch", "cronjobs", "CronJob"));
            case NETWORKING -> networking();
            case ACCESS ->
                List.of(
                        metadata("", "serviceaccounts", "ServiceAccount"),
                        metadata(RBAC, "roles", "Role"),
                        metadata(RBAC, "clusterroles", "ClusterRole"),
                        whole(RBAC, "rolebindings", "RoleBinding"),
                        whole(RBAC, "clusterrolebindings", "ClusterRoleBinding"));
            case STORAGE ->
                List.of(
                        whole("", "persistentvolumeclaims", "PersistentVolumeClaim"),
                        metadata(STORAGE, "storageclasses", "StorageClass"),
                        whole(STORAGE, "csidrivers", "CSIDriver"),
                        metadata(STORAGE, "volumeattributesclasses", "VolumeAttributesClass"));
            case POLICIES -> policies();
            case EXTENSIONS ->
                List.of(
                        CRDS,
                        whole("apiregistration.k8s.io", "apiservices", "APIService"),
                        whole("monitoring.coreos.com", "prometheusrules", "PrometheusRule"),
                        whole("karpenter.sh", "nodepools", "NodePool"),
                        whole("karpenter.k8s.aws", "ec2nodeclasses", "EC2NodeClass"));
            case WEBHOOKS ->
                List.of(
                        whole(ADMISSION, "mutatingwebhookconfigurations", "MutatingWebhookConfiguration"),
                        whole(ADMISSION, "validatingwebhookconfigurations", "ValidatingWebhookConfiguration"));
            case AUTOSCALERS -> List.of(whole("autoscaling", "horizontalpodautoscalers", "HorizontalPodAutoscaler"));
            case NODES -> List.of(metadata("", "nodes", "Node"));
            case TOKEN_SECRETS ->
                List.of(new ListedKind(
                        "",
                        "secrets",
                        "Secret",
                        false,
                        ALL + "&fieldSelector=" + Request.encode("type=kubernetes.io/service-account-token")));
            case HELM_RELEASES ->
                List.of(
                        new ListedKind("", "secrets", "Secret", true, HELMS),
                        new ListedKind("", "configmaps", "ConfigMap", true, HELMS));
            case METRICS -> List.of();
        };
    }

    private static List<ListedKind> networking() {
        String handWritten = Request.encode("endpointslice.kubernetes.io/managed-by!=endpointslice-controller.k8s.io");
        return List.of(
                whole("", "services", "Service"),
                metadata(NETWORKING, "ingresses", "Ingress"),
                whole(NETWORKING, "ingressclasses", "IngressClass"),
                whole(NETWORKING, "networkpolicies", "NetworkPolicy"),
                metadata(NETWORKING, "servicecidrs", "ServiceCIDR"),
                new ListedKind(
                        "discovery.k8s.io",
                        "endpointslices",
                        "EndpointSlice",
                        true,
                        ALL + "&labelSelector=" + handWritten));
    }

    private static List<ListedKind> policies() {
        return List.of(
                metadata("policy", "poddisruptionbudgets", "PodDisruptionBudget"),
                metadata(FLOW_CONTROL, "flowschemas", "FlowSchema"),
                metadata(FLOW_CONTROL, "prioritylevelconfigurations", "PriorityLevelConfiguration"),
                metadata("scheduling.k8s.io", "priorityclasses", "PriorityClass"),
                metadata("node.k8s.io", "runtimeclasses", "RuntimeClass"),
                metadata(ADMISSION, "validatingadmissionpolicies", "ValidatingAdmissionPolicy"),
                metadata(ADMISSION, "validatingadmissionpolicybindings", "ValidatingAdmissionPolicyBinding"),
                metadata("resource.k8s.io", "deviceclasses", "DeviceClass"),
                metadata("resource.k8s.io", "resourceclaimtemplates", "ResourceClaimTemplate"));
    }

    public static ListedKind whole(String group, String plural, String kind) {
        return new ListedKind(group, plural, kind, true, ALL);
    }

    public static ListedKind metadata(String group, String plural, String kind) {
        return new ListedKind(group, plural, kind, false, ALL);
    }

    public Request firstPage(String apiVersion) {
        String path = (group.isEmpty() ? "/api/" : "/apis/") + apiVersion + "/" + plural + "?" + query;
        return new Request(Request.Verb.LIST, plural, path, null, whole ? Request.JSON : Request.METADATA_ONLY);
    }
}
