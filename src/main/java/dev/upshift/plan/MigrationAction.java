package dev.upshift.plan;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.aws.AmiType;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.Status;
import dev.upshift.model.aws.ec2.TrafficSource;
import dev.upshift.model.kube.Canary;
import dev.upshift.model.kube.PlacementPatch;
import dev.upshift.model.kube.Workload;
import dev.upshift.model.settings.CanarySize;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The actions that move pods between node groups and Fargate profiles, and that create and delete those. */
@JsonSubTypes({
    @JsonSubTypes.Type(value = MigrationAction.SetCanary.class, name = "set-canary"),
    @JsonSubTypes.Type(value = MigrationAction.SetPace.class, name = "set-rollout-pace"),
    @JsonSubTypes.Type(value = MigrationAction.MoveWorkload.class, name = "move-workload"),
    @JsonSubTypes.Type(value = MigrationAction.AnnotateAddon.class, name = "annotate-addon"),
    @JsonSubTypes.Type(value = MigrationAction.DeleteFargateProfile.class, name = "delete-fargate-profile"),
    @JsonSubTypes.Type(value = MigrationAction.CreateNodegroup.class, name = "create-nodegroup"),
    @JsonSubTypes.Type(value = MigrationAction.SetCordon.class, name = "set-cordon"),
    @JsonSubTypes.Type(value = MigrationAction.SetFrozen.class, name = "set-nodegroup-frozen"),
    @JsonSubTypes.Type(value = MigrationAction.SetScalingGroup.class, name = "set-scaling-group"),
    @JsonSubTypes.Type(value = MigrationAction.DrainNodes.class, name = "drain-nodes"),
    @JsonSubTypes.Type(value = MigrationAction.DeleteNodegroup.class, name = "delete-nodegroup")
})
public sealed interface MigrationAction extends Action {
    <R> R accept(MoveVisitor<R> visitor);

    @Override
    default <R> R accept(Action.Visitor<R> visitor) {
        return visitor.move(this);
    }

    interface MoveVisitor<R> {
        R setCanary(SetCanary action);

        R setPace(SetPace action);

        R moveWorkload(MoveWorkload action);

        R annotateAddon(AnnotateAddon action);

        R deleteFargateProfile(DeleteFargateProfile action);

        R createNodegroup(CreateNodegroup action);

        R setCordon(SetCordon action);

        R setFrozen(SetFrozen action);

        R setScalingGroup(SetScalingGroup action);

        R drainNodes(DrainNodes action);

        R deleteNodegroup(DeleteNodegroup action);
    }

    /** Creates a canary and waits until it is Ready, or removes it. */
    record SetCanary(Canary canary, boolean present) implements MigrationAction, TemporaryAction {
        @Override
        public <R> R accept(MoveVisitor<R> visitor) {
            return visitor.setCanary(this);
        }

        @Override
        public ChangedSetting setting() {
            return new ChangedSetting(ChangedSetting.Kind.CANARY, canary.ref().path());
        }
    }

    record SetPace(ObjectRef workload, Workload.Pace to) implements MigrationAction, TemporaryAction {
        @Override
        public <R> R accept(MoveVisitor<R> visitor) {
            return visitor.setPace(this);
        }

        @Override
        public ChangedSetting setting() {
            return new ChangedSetting(ChangedSetting.Kind.ROLLOUT_STRATEGY, workload.toString());
        }
    }

    /**
     * Edits a pod template, follows the rollout, and checks the traffic. On a failure it reverts the edit.
     *
     * @param nodegroup the node group that must have room for the pods
     * @param hazards the risks of the restart, which need an explicit flag
     * @param handedOff true if the edit was made in a manual step, so this step only follows and checks
     */
    record MoveWorkload(
            ObjectRef workload,
            PlacementPatch siting,
            @Nullable String nodegroup,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Origin.Hazard> hazards,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean handedOff)
            implements MigrationAction {
        @Override
        public <R> R accept(MoveVisitor<R> visitor) {
            return visitor.moveWorkload(this);
        }
    }

    /**
     * Adds or removes the compute type annotation at {@code path} of an add-on's configuration values, so that the
     * add-on's placement survives its updates.
     */
    record AnnotateAddon(String name, String path, PlacementPatch.Platform platform) implements MigrationAction {
        @Override
        public <R> R accept(MoveVisitor<R> visitor) {
            return visitor.annotateAddon(this);
        }
    }

    record DeleteFargateProfile(String name) implements MigrationAction {
        @Override
        public <R> R accept(MoveVisitor<R> visitor) {
            return visitor.deleteFargateProfile(this);
        }
    }

    /**
     * Creates a copy of a node group, and waits for its nodes. Settings that are not named here are copied when the
     * step runs.
     *
     * @param release null if none could be read, in which case EKS uses its newest
     * @param instanceTypes empty when the launch template sets the type
     * @param trafficSources attached to its Auto Scaling group once its nodes are Ready
     */
    record CreateNodegroup(
            String name,
            String like,
            KubeVersion version,
            AmiType amiType,
            @Nullable String release,
            List<String> instanceTypes,
            Nodegroup.@Nullable Template launchTemplate,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<TrafficSource> trafficSources)
            implements MigrationAction {
        @Override
        public <R> R accept(MoveVisitor<R> visitor) {
            return visitor.createNodegroup(this);
        }

        /** Returns the replacement node group, as it is requested from EKS. */
        public Nodegroup after(Nodegroup old) {
            return after(old, old.scaling().desired());
        }

        /** Returns the replacement node group with the given number of nodes. */
        public Nodegroup after(Nodegroup old, int size) {
            return new Nodegroup(
                    name,
                    Status.ACTIVE,
                    version,
                    release,
                    amiType,
                    instanceTypes,
                    old.market(),
                    old.subnetIds(),
                    new Nodegroup.Scaling(
                            old.scaling().min(),
                            old.scaling().max(),
                            Math.max(old.scaling().min(), size)),
                    old.updateConfig(),
                    launchTemplate,
                    old.labels(),
                    old.taints(),
                    List.of());
        }
    }

    /** Cordons or uncordons nodes. Only the cordons and labels that Upshift marked as its own are removed. */
    record SetCordon(DrainTarget pool, boolean cordoned) implements MigrationAction, TemporaryAction {
        @Override
        public <R> R accept(MoveVisitor<R> visitor) {
            return visitor.setCordon(this);
        }

        @Override
        public ChangedSetting setting() {
            return new ChangedSetting(ChangedSetting.Kind.CORDONS, pool.toString());
        }
    }

    /**
     * Sets a node group's minimum and maximum size to its current size, so that no autoscaler can change it, or
     * restores them. The sizes in this record are the original ones.
     */
    record SetFrozen(String nodegroup, boolean frozen, int minSize, int maxSize)
            implements MigrationAction, TemporaryAction {
        @Override
        public <R> R accept(MoveVisitor<R> visitor) {
            return visitor.setFrozen(this);
        }

        @Override
        public ChangedSetting setting() {
            return new ChangedSetting(ChangedSetting.Kind.NODEGROUP_LIMITS, nodegroup);
        }
    }

    /** Sets a self-managed node group's launch template version and maximum size. {@code grows} adds an instance. */
    record SetScalingGroup(String name, long templateVersion, int maxSize, boolean grows)
            implements MigrationAction, TemporaryAction {
        @Override
        public <R> R accept(MoveVisitor<R> visitor) {
            return visitor.setScalingGroup(this);
        }

        @Override
        public ChangedSetting setting() {
            return new ChangedSetting(ChangedSetting.Kind.SCALING_GROUP_SIZES, name);
        }
    }

    /**
     * Drains the nodes in turn. Outdated instances and drifted nodes are also terminated.
     *
     * @param losses bare pods, and controllers of pods with emptyDir data, that may be evicted; each needs an explicit
     *     flag
     * @param tenants the healthy controllers of pods on the nodes, which must be healthy again before the next node
     * @param completes true if, after this drain, all self-managed nodes have the new kubelet version
     * @param first for a canary, how many of the nodes to replace; the others stay
     */
    record DrainNodes(
            DrainTarget pool,
            List<ObjectRef> losses,
            List<ObjectRef> tenants,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean completes,
            @Nullable CanarySize first)
            implements MigrationAction {
        public DrainNodes(DrainTarget pool, List<ObjectRef> losses, List<ObjectRef> tenants, boolean completes) {
            this(pool, losses, tenants, completes, null);
        }

        public DrainNodes ofFirst(CanarySize size) {
            return new DrainNodes(pool, losses, tenants, false, size);
        }

        @Override
        public <R> R accept(MoveVisitor<R> visitor) {
            return visitor.drainNodes(this);
        }
    }

    record DeleteNodegroup(String name) implements MigrationAction {
        @Override
        public <R> R accept(MoveVisitor<R> visitor) {
            return visitor.deleteNodegroup(this);
        }
    }
}
