package dev.upshift.plan;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Version;
import dev.upshift.model.kube.NodeSet;

/** A state that the world can show. It is met at or beyond its version, and by a node set that has no nodes. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Goal.ControlPlaneAt.class, name = "control-plane"),
    @JsonSubTypes.Type(value = Goal.KubeletsAt.class, name = "kubelets"),
    @JsonSubTypes.Type(value = Goal.AddonAt.class, name = "addon"),
    @JsonSubTypes.Type(value = Goal.Back.class, name = "back")
})
public sealed interface Goal {
    /** The thing and its version, whichever way it is to be reached. */
    default Goal bare() {
        return this;
    }

    /** In a rollback: met at or below the version. */
    record Back(Goal to) implements Goal {
        @Override
        public Goal bare() {
            return to;
        }

        @Override
        public String toString() {
            return to.toString().replace(" at ", " back at ");
        }
    }

    record ControlPlaneAt(KubeVersion version) implements Goal {
        @Override
        public String toString() {
            return "the control plane at " + version;
        }
    }

    record KubeletsAt(NodeSet nodes, KubeVersion version) implements Goal {
        @Override
        public String toString() {
            return nodes + " at " + version;
        }
    }

    /** A self-managed add-on's version is its image tag. */
    record AddonAt(String name, Version version) implements Goal {
        @Override
        public String toString() {
            return "add-on " + name + " at " + version;
        }
    }
}
