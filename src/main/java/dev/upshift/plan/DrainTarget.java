package dev.upshift.plan;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.NodeSet;

/** The nodes that Upshift drains itself in one step. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
    @JsonSubTypes.Type(value = DrainTarget.Managed.class, name = "nodegroup"),
    @JsonSubTypes.Type(value = DrainTarget.Outdated.class, name = "outdated-instances"),
    @JsonSubTypes.Type(value = DrainTarget.Drifted.class, name = "drifted-nodes"),
    @JsonSubTypes.Type(value = DrainTarget.ChosenForCanary.class, name = "chosen-for-canary"),
    @JsonSubTypes.Type(value = DrainTarget.Temporary.class, name = "temporary-nodegroup")
})
public sealed interface DrainTarget {
    /** The set that these nodes are part of. */
    NodeSet nodes();

    /** Whether pods move onto a node group's canary, or off it again. */
    default boolean isForCanary() {
        return this instanceof ChosenForCanary || this instanceof Temporary;
    }

    /** Every node of a managed node group. */
    record Managed(String name) implements DrainTarget {
        @Override
        public NodeSet nodes() {
            return NodeSet.nodegroup(name);
        }

        @Override
        public String toString() {
            return "node group " + name;
        }
    }

    /** The instances of a self-managed node group that do not yet use the launch template version with this kubelet. */
    record Outdated(String scalingGroup, long templateVersion, KubeVersion kubelet) implements DrainTarget {
        @Override
        public NodeSet nodes() {
            return NodeSet.all(Compute.SELF_MANAGED);
        }

        @Override
        public String toString() {
            return "the old nodes of Auto Scaling group " + scalingGroup;
        }
    }

    /** The old nodes of a managed node group whose pods move to its canary. Pods that cannot move there stay. */
    record ChosenForCanary(String nodegroup) implements DrainTarget {
        @Override
        public NodeSet nodes() {
            return NodeSet.nodegroup(nodegroup);
        }

        @Override
        public String toString() {
            return "the chosen nodes of node group " + nodegroup;
        }
    }

    /** Every node of a canary's temporary node group. */
    record Temporary(String name) implements DrainTarget {
        @Override
        public NodeSet nodes() {
            return NodeSet.nodegroup(name);
        }

        @Override
        public String toString() {
            return "temporary node group " + name;
        }
    }

    /** The nodes of a Karpenter NodePool that have an older kubelet than this one. */
    record Drifted(String nodePool, KubeVersion kubelet) implements DrainTarget {
        @Override
        public NodeSet nodes() {
            return NodeSet.karpenterPool(nodePool);
        }

        @Override
        public String toString() {
            return "the old nodes of NodePool " + nodePool;
        }
    }
}
