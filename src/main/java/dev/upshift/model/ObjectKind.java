package dev.upshift.model;

/**
 * The kinds of object that Upshift itself tells apart. An {@link ObjectRef} keeps its kind as text, because any custom
 * resource can own a pod or appear in a finding.
 */
public enum ObjectKind {
    // Kubernetes
    POD("Pod"),
    JOB("Job"),
    CRON_JOB("CronJob"),
    DEPLOYMENT("Deployment"),
    STATEFUL_SET("StatefulSet"),
    DAEMON_SET("DaemonSet"),
    REPLICA_SET("ReplicaSet"),
    REPLICATION_CONTROLLER("ReplicationController"),
    NODE("Node"),
    NAMESPACE("Namespace"),
    SERVICE("Service"),
    INGRESS("Ingress"),
    SECRET("Secret"),
    CONFIG_MAP("ConfigMap"),
    PERSISTENT_VOLUME_CLAIM("PersistentVolumeClaim"),
    POD_DISRUPTION_BUDGET("PodDisruptionBudget"),
    HORIZONTAL_POD_AUTOSCALER("HorizontalPodAutoscaler"),
    MUTATING_WEBHOOK_CONFIGURATION("MutatingWebhookConfiguration"),
    VALIDATING_WEBHOOK_CONFIGURATION("ValidatingWebhookConfiguration"),
    CUSTOM_RESOURCE_DEFINITION("CustomResourceDefinition"),
    // Karpenter and Argo
    NODE_POOL("NodePool"),
    NODE_CLAIM("NodeClaim"),
    EC2_NODE_CLASS("EC2NodeClass"),
    APPLICATION("Application"),
    ROLLOUT("Rollout"),
    // AWS
    CLUSTER("Cluster"),
    NODEGROUP("Nodegroup"),
    ADDON("Addon"),
    FARGATE_PROFILE("FargateProfile"),
    AUTO_SCALING_GROUP("AutoScalingGroup"),
    INSTANCE("Instance"),
    CAPACITY_RESERVATION("CapacityReservation"),
    INSIGHT("Insight"),
    UPDATE("Update"),
    // Other things that findings are about
    HELM_RELEASE("HelmRelease"),
    COMPONENT("Component"),
    NODES("Nodes"),
    PERMISSION("Permission"),
    URL("Url"),
    HEALTH_CHECK("HealthCheck"),
    HOOK("Hook");

    private final String text;

    ObjectKind(String text) {
        this.text = text;
    }

    public ObjectRef named(String name) {
        return ObjectRef.of(text, name);
    }

    public ObjectRef named(String namespace, String name) {
        return ObjectRef.of(text, namespace, name);
    }

    /** As the {@code kind} field of a manifest has it. */
    @Override
    public String toString() {
        return text;
    }
}
