package dev.upshift.plan;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Version;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.kube.PlacementPatch;
import dev.upshift.model.release.ReleaseVersion;
import java.util.List;

/**
 * A state of the cluster that can be observed. A goal is met at or beyond its version, and by a node set that has no
 * nodes.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Goal.ControlPlaneAt.class, name = "control-plane"),
    @JsonSubTypes.Type(value = Goal.KubeletsAt.class, name = "kubelets"),
    @JsonSubTypes.Type(value = Goal.AddonAt.class, name = "addon"),
    @JsonSubTypes.Type(value = Goal.Back.class, name = "back"),
    @JsonSubTypes.Type(value = Goal.Sited.class, name = "sited"),
    @JsonSubTypes.Type(value = Goal.Vacated.class, name = "vacated"),
    @JsonSubTypes.Type(value = Goal.Deleted.class, name = "deleted"),
    @JsonSubTypes.Type(value = Goal.ComponentAt.class, name = "component"),
    @JsonSubTypes.Type(value = Goal.AppAt.class, name = "app"),
    @JsonSubTypes.Type(value = Goal.ApiUnused.class, name = "api-unused"),
    @JsonSubTypes.Type(value = Goal.RoleAllows.class, name = "role-allows"),
    @JsonSubTypes.Type(value = Goal.KarpenterMigrated.class, name = "karpenter-migrated")
})
public sealed interface Goal {
    /** Returns the goal without its direction, so that upgrade and rollback goals can be compared. */
    default Goal bare() {
        return this;
    }

    /** A rollback goal, which is met at or below the version. */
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

    /** An add-on at a version. A self-managed add-on's version is its image tag. */
    record AddonAt(String name, Version version) implements Goal {
        @Override
        public String toString() {
            return "add-on " + name + " at " + version;
        }
    }

    /** A goal of a manual step other than a version of the control plane, of nodes or of an add-on. */
    sealed interface Condition extends Goal {}

    /** The pod template has the placement patch. Where no rollout would replace the pods, they must have it too. */
    record Sited(ObjectRef workload, PlacementPatch siting) implements Condition {
        @Override
        public String toString() {
            return workload + " " + siting;
        }
    }

    /** This bare pod, or every pod of this controller, has left the Fargate profile. */
    record Vacated(String profile, ObjectRef tenant) implements Condition {
        @Override
        public String toString() {
            return tenant + " off Fargate profile " + profile;
        }
    }

    /** A node group or a Fargate profile has been deleted. */
    record Deleted(ObjectRef resource) implements Condition {
        @Override
        public String toString() {
            return "the deletion of " + resource;
        }
    }

    /** Every image of the component is at least at this version. */
    record ComponentAt(String name, Version version) implements Condition {
        @Override
        public String toString() {
            return name + " at " + version;
        }
    }

    /** A Helm release at a version of its chart. */
    record AppAt(ObjectRef release, ReleaseVersion version) implements Condition {
        @Override
        public String toString() {
            return "the Helm release " + release.path() + " at " + version;
        }
    }

    /** No object, and no Helm release's manifest, uses an API version that a component is about to drop. */
    record ApiUnused(String apiVersion) implements Condition {
        @Override
        public String toString() {
            return "no more use of " + apiVersion;
        }
    }

    record RoleAllows(ObjectRef workload, String roleArn, List<String> actions) implements Condition {
        @Override
        public String toString() {
            return "new IAM actions for the role of " + workload;
        }
    }

    /** Nothing depends on Karpenter's v1beta1 APIs any more. */
    record KarpenterMigrated() implements Condition {
        @Override
        public String toString() {
            return "the end of Karpenter's migration to v1";
        }
    }
}
