package dev.upshift.model.kube;

import dev.upshift.model.Names;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * Nodes whose kubelets are upgraded together: a managed node group, the Fargate nodes of one workload, a Karpenter
 * NodePool, or all Auto Mode, hybrid or self-managed nodes.
 *
 * @param name of the node group or NodePool
 * @param workload on Fargate, the controller of the pods, or the pod itself where it has none
 */
public record NodeSet(
        Compute compute, @Nullable String name, @Nullable ObjectRef workload) implements Comparable<NodeSet> {
    public static NodeSet nodegroup(String name) {
        return new NodeSet(Compute.MANAGED, name, null);
    }

    public static NodeSet karpenterPool(String name) {
        return new NodeSet(Compute.KARPENTER, name, null);
    }

    public static NodeSet fargate(ObjectRef workload) {
        return new NodeSet(Compute.FARGATE, null, workload);
    }

    public static NodeSet all(Compute compute) {
        return new NodeSet(compute, null, null);
    }

    /** The object that findings about these nodes name, and that ignores match. */
    public ObjectRef ref() {
        if (workload != null) {
            return workload;
        }
        if (name == null) {
            return ObjectKind.NODES.named(Names.of(compute));
        }
        return (compute == Compute.MANAGED ? ObjectKind.NODEGROUP : ObjectKind.NODE_POOL).named(name);
    }

    @Override
    public int compareTo(NodeSet other) {
        return Comparator.comparing(NodeSet::compute)
                .thenComparing(NodeSet::ref)
                .compare(this, other);
    }

    @Override
    public String toString() {
        return switch (compute) {
            case MANAGED -> "node group " + name;
            case FARGATE -> "the Fargate pods of " + workload;
            case AUTO_MODE -> "the Auto Mode nodes";
            case KARPENTER -> "Karpenter's NodePool " + name;
            case HYBRID -> "the hybrid nodes";
            case SELF_MANAGED -> "the self-managed nodes";
        };
    }
}
