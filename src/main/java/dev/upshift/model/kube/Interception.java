package dev.upshift.model.kube;

import java.util.List;

/**
 * The writes of an offline upgrade that an admission webhook intercepts.
 *
 * @param writes those that its rules match, by API group, resource, operation and scope
 * @param kubeSystem whether its namespace selector matches {@code kube-system}, by that namespace's real labels
 * @param namespaces its namespace selector
 * @param objects its object selector
 */
public record Interception(List<Write> writes, boolean kubeSystem, LabelSelector namespaces, LabelSelector objects) {
    /** A write that must succeed while no node runs, and so while no webhook in the cluster answers. */
    public enum Write {
        /** Upshift creates, updates and deletes its backup Secrets in {@code kube-system}. */
        BACKUP_SECRET,
        /** Upshift creates and renews its Lease in {@code kube-system}. */
        LEASE,
        /** Upshift cordons and deletes nodes, and kubelets register them. */
        NODE,
        POD_DELETION,
        /** Upshift stops and starts autoscalers, which are Deployments or StatefulSets. */
        SCALING,
        /** An autoscaler's pods are created and take their Lease. A webhook's own pods may need the nodes that it adds. */
        AUTOSCALER_START,
        /** Upshift empties and restores NodePools, and Karpenter creates and deletes their NodeClaims. */
        NODE_POOL,
        /** EKS applies an add-on's objects in the add-on's namespace. */
        ADDON_OBJECT,
        /** EKS applies an add-on's objects that have no namespace, such as its ClusterRole. */
        ADDON_CLUSTER_OBJECT
    }
}
