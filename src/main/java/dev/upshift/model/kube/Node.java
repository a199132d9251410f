package dev.upshift.model.kube;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

public record Node(
        String name,
        KubeVersion kubelet,
        boolean ready,
        boolean cordoned,
        Instant createdAt,
        Map<String, String> labels,
        List<Taint> taints,
        Resources allocatable,
        int maxPods,
        String osImage,
        String containerRuntime,
        @Nullable String instanceId) {

    public static final String NODEGROUP_LABEL = "eks.amazonaws.com/nodegroup";
    public static final String IMAGE_LABEL = "eks.amazonaws.com/nodegroup-image";
    public static final String TEMPLATE_VERSION_LABEL = "eks.amazonaws.com/sourceLaunchTemplateVersion";
    public static final String COMPUTE_TYPE_LABEL = "eks.amazonaws.com/compute-type";
    public static final String NODEPOOL_LABEL = "karpenter.sh/nodepool";
    /** A label on the nodes that a plan has cordoned. Only these are ever uncordoned. */
    public static final String CORDON_MARK = "upshift.dev/cordoned-by";

    /**
     * A label on the nodes that Upshift has begun to drain. It records whether Upshift added {@link #UNBALANCED_LABEL}.
     */
    public static final String DRAIN_MARK = "upshift.dev/drain-excluded";

    /** A label on the old nodes whose pods move to a canary. It records whether Upshift added {@link #NO_SCALE_DOWN}. */
    public static final String CANARY_MARK = "upshift.dev/canary-source";

    /** The annotation that keeps Cluster Autoscaler from removing a node. */
    public static final String NO_SCALE_DOWN = "cluster-autoscaler.kubernetes.io/scale-down-disabled";

    public static final String UNBALANCED_LABEL = "node.kubernetes.io/exclude-from-external-load-balancers";
    public static final String ARCHITECTURE_LABEL = "kubernetes.io/arch";
    public static final String HOSTNAME_LABEL = "kubernetes.io/hostname";
    public static final String ZONE_LABEL = "topology.kubernetes.io/zone";
    public static final String INSTANCE_TYPE_LABEL = "node.kubernetes.io/instance-type";

    public Compute compute() {
        // Auto Mode's nodes carry Karpenter's label too, so the compute type is asked first.
        return switch (labels.getOrDefault(COMPUTE_TYPE_LABEL, "")) {
            case "fargate" -> Compute.FARGATE;
            case "auto" -> Compute.AUTO_MODE;
            case "hybrid" -> Compute.HYBRID;
            default -> ec2Compute();
        };
    }

    private Compute ec2Compute() {
        if (labels.containsKey(NODEGROUP_LABEL)) {
            return Compute.MANAGED;
        }
        if (labels.containsKey(NODEPOOL_LABEL)) {
            return Compute.KARPENTER;
        }
        return name.startsWith("fargate-") ? Compute.FARGATE : Compute.SELF_MANAGED;
    }

    public Node with(boolean nowCordoned, Map<String, String> nowLabelled) {
        return copy(nowCordoned, nowLabelled, taints, instanceId);
    }

    public Node onInstance(String id) {
        return copy(cordoned, labels, taints, id);
    }

    public Node withTaints(List<Taint> nowTainted) {
        return copy(cordoned, labels, nowTainted, instanceId);
    }

    /** A node of the same size and operating system that has just joined: Ready, schedulable and on no known instance. */
    public Node sibling(
            String newName,
            KubeVersion newKubelet,
            Instant joinedAt,
            Map<String, String> newLabels,
            List<Taint> newTaints,
            String runtime) {
        return new Node(
                newName,
                newKubelet,
                true,
                false,
                joinedAt,
                Map.copyOf(newLabels),
                newTaints,
                allocatable,
                maxPods,
                osImage,
                runtime,
                null);
    }

    private Node copy(
            boolean nowCordoned, Map<String, String> nowLabelled, List<Taint> nowTainted, @Nullable String id) {
        return new Node(
                name,
                kubelet,
                ready,
                nowCordoned,
                createdAt,
                nowLabelled,
                nowTainted,
                allocatable,
                maxPods,
                osImage,
                containerRuntime,
                id);
    }

    public Optional<String> label(String key) {
        return Optional.ofNullable(labels.get(key));
    }

    public boolean isIn(String nodegroup) {
        return nodegroup.equals(labels.get(NODEGROUP_LABEL));
    }

    public ObjectRef ref() {
        return ObjectKind.NODE.named(name);
    }
}
