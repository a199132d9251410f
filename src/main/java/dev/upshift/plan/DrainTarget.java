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
    @JsonSubTypes.Type(value = DrainTarget.Outdated.class, name = "outdated-instances")
})
public sealed interface DrainTarget {
    /** The set that these nodes are part of. */
    NodeSet nodes();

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
}
