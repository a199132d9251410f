package dev.upshift.plan;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Version;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.kube.PlacementPatch;
import dev.upshift.model.release.ReleaseVersion;
import dev.upshift.model.release.WantedImage;
import java.util.List;

/**
 * A state of the cluster that can be observed. A goal is met at or beyond its version, and by a node set that has no
 * nodes.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Goal.ControlPlaneAt.class, name = "control-plane"),
    @JsonSubTypes.Type(value = Goal.KubeletsAt.class, name = "kubelets"),
    @JsonSubTypes.Type(value = Goal.ImageAt.class, name = "image"),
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
    <R> R accept(Visitor<R> visitor);

    /** A question about a goal. It has no default answer, so a new goal does not compile until each is answered. */
    interface Visitor<R> {
        R back(Back goal);

        R controlPlaneAt(ControlPlaneAt goal);

        R kubeletsAt(KubeletsAt goal);

        R imageAt(ImageAt goal);

        R addonAt(AddonAt goal);

        R sited(Sited goal);

        R vacated(Vacated goal);

        R deleted(Deleted goal);

        R componentAt(ComponentAt goal);

        R appAt(AppAt goal);

        R apiUnused(ApiUnused goal);

        R roleAllows(RoleAllows goal);

        R karpenterMigrated(KarpenterMigrated goal);
    }

    /** Returns the goal without its direction or AMI, so that the goals of all kinds of plans can be compared. */
    default Goal bare() {
        return this;
    }

    /** A rollback goal, which is met at or below the version. */
    record Back(Goal to) implements Goal {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.back(this);
        }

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
        public <R> R accept(Visitor<R> visitor) {
            return visitor.controlPlaneAt(this);
        }

        @Override
        public String toString() {
            return "the control plane at " + version;
        }
    }

    record KubeletsAt(NodeSet nodes, KubeVersion version) implements Goal {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.kubeletsAt(this);
        }

        @Override
        public String toString() {
            return nodes + " at " + version;
        }
    }

    /** A managed node group that keeps its Kubernetes version has another AMI or launch template version. */
    record ImageAt(String nodegroup, KubeVersion version, WantedImage image) implements Goal {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.imageAt(this);
        }

        @Override
        public KubeletsAt bare() {
            return new KubeletsAt(NodeSet.nodegroup(nodegroup), version);
        }

        @Override
        public String toString() {
            return bare() + " with " + image;
        }
    }

    /** An add-on at a version. A self-managed add-on's version is its image tag. */
    record AddonAt(String name, Version version) implements Goal {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.addonAt(this);
        }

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
        public <R> R accept(Visitor<R> visitor) {
            return visitor.sited(this);
        }

        @Override
        public String toString() {
            return workload + " " + siting;
        }
    }

    /** This bare pod, or every pod of this controller, has left the Fargate profile. */
    record Vacated(String profile, ObjectRef tenant) implements Condition {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.vacated(this);
        }

        @Override
        public String toString() {
            return tenant + " off Fargate profile " + profile;
        }
    }

    /** A node group or a Fargate profile has been deleted. */
    record Deleted(ObjectRef resource) implements Condition {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.deleted(this);
        }

        @Override
        public String toString() {
            return "the deletion of " + resource;
        }
    }

    /** Every image of the component is at least at this version. */
    record ComponentAt(String name, Version version) implements Condition {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.componentAt(this);
        }

        @Override
        public String toString() {
            return name + " at " + version;
        }
    }

    /** A Helm release at a version of its chart. */
    record AppAt(ObjectRef release, ReleaseVersion version) implements Condition {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.appAt(this);
        }

        @Override
        public String toString() {
            return "the Helm release " + release.path() + " at " + version;
        }
    }

    /** No object, and no Helm release's manifest, uses an API version that a component is about to drop. */
    record ApiUnused(String apiVersion) implements Condition {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.apiUnused(this);
        }

        @Override
        public String toString() {
            return "no more use of " + apiVersion;
        }
    }

    record RoleAllows(ObjectRef workload, String roleArn, List<String> actions) implements Condition {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.roleAllows(this);
        }

        @Override
        public String toString() {
            return "new IAM actions for the role of " + workload;
        }
    }

    /** Nothing depends on Karpenter's v1beta1 APIs any more. */
    record KarpenterMigrated() implements Condition {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.karpenterMigrated(this);
        }

        @Override
        public String toString() {
            return "the end of Karpenter's migration to v1";
        }
    }
}
