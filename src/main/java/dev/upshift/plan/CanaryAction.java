package dev.upshift.plan;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.ec2.TrafficSource;
import dev.upshift.model.kube.PlacementPatch;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.settings.CanarySize;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The actions that try a new node version on a temporary copy of a managed node group. {@code CanaryTrial} relates them. */
@JsonSubTypes({
    @JsonSubTypes.Type(value = CanaryAction.SetCanaryNodes.class, name = "set-canary-nodes"),
    @JsonSubTypes.Type(value = CanaryAction.SetTemporaryNodegroup.class, name = "set-temporary-nodegroup"),
    @JsonSubTypes.Type(value = CanaryAction.SetCanaryTaints.class, name = "set-canary-taints"),
    @JsonSubTypes.Type(value = CanaryAction.ConfirmCanary.class, name = "confirm-canary"),
    @JsonSubTypes.Type(value = CanaryAction.PromoteCanary.class, name = "promote-canary"),
    @JsonSubTypes.Type(value = CanaryAction.SetMoveTrial.class, name = "set-move-trial")
})
public sealed interface CanaryAction extends Action {
    <R> R accept(CanaryVisitor<R> visitor);

    @Override
    default <R> R accept(Action.Visitor<R> visitor) {
        return visitor.canary(this);
    }

    interface CanaryVisitor<R> {
        R setCanaryNodes(SetCanaryNodes action);

        R setTemporaryNodegroup(SetTemporaryNodegroup action);

        R setCanaryTaints(SetCanaryTaints action);

        R confirmCanary(ConfirmCanary action);

        R promoteCanary(PromoteCanary action);

        R setMoveTrial(SetMoveTrial action);
    }

    /**
     * Chooses and labels the old nodes whose pods will move, and protects them from Cluster Autoscaler. Or removes those marks.
     *
     * @param losses the controllers of pods with emptyDir data that may move; each needs an explicit flag
     */
    record SetCanaryNodes(String nodegroup, CanarySize size, List<ObjectRef> losses, boolean marked)
            implements CanaryAction, TemporaryAction {
        @Override
        public <R> R accept(CanaryVisitor<R> visitor) {
            return visitor.setCanaryNodes(this);
        }

        @Override
        public ChangedSetting setting() {
            return new ChangedSetting(ChangedSetting.Kind.CANARY_NODES, nodegroup);
        }
    }

    /**
     * Creates a copy of a node group at a new version, with one node for each chosen old node. Or moves all pods off the copy,
     * and deletes it.
     *
     * @param zones the zone of each of the node group's subnets
     * @param trafficSources attached to its Auto Scaling group once its nodes are Ready
     * @param losses as in {@link SetCanaryNodes}
     */
    record SetTemporaryNodegroup(
            String name,
            String like,
            KubeVersion version,
            NodeImage image,
            Map<String, String> zones,
            List<TrafficSource> trafficSources,
            List<ObjectRef> losses,
            boolean present)
            implements CanaryAction, TemporaryAction {
        @Override
        public <R> R accept(CanaryVisitor<R> visitor) {
            return visitor.setTemporaryNodegroup(this);
        }

        @Override
        public ChangedSetting setting() {
            return new ChangedSetting(ChangedSetting.Kind.TEMPORARY_NODEGROUP, name);
        }

        public SetTemporaryNodegroup deletion() {
            return new SetTemporaryNodegroup(name, like, version, image, zones, trafficSources, losses, false);
        }

        /** The request without what only a run knows: its size, its subnets and a launch template version that it creates. */
        public MigrationAction.CreateNodegroup copyOf(Nodegroup original) {
            Nodegroup.Template named = image.template();
            return new MigrationAction.CreateNodegroup(
                    name,
                    like,
                    version,
                    original.amiType(),
                    image instanceof NodeImage.EksRelease eks ? eks.release() : null,
                    original.instanceTypes(),
                    named == null ? original.launchTemplate() : named,
                    trafficSources);
        }
    }

    /** Taints the other nodes that the moving pods could run on, so that the scheduler prefers the canary. Or removes those taints. */
    record SetCanaryTaints(String nodegroup, String canary, boolean present) implements CanaryAction, TemporaryAction {
        @Override
        public <R> R accept(CanaryVisitor<R> visitor) {
            return visitor.setCanaryTaints(this);
        }

        @Override
        public ChangedSetting setting() {
            return new ChangedSetting(ChangedSetting.Kind.CANARY_TAINTS, nodegroup);
        }
    }

    /**
     * Reports which of the node group's workloads run on the canary, and fails if none does.
     *
     * @param expected the workloads that could move when the plan was made
     */
    record ConfirmCanary(String nodegroup, String canary, List<ObjectRef> expected) implements CanaryAction {
        @Override
        public <R> R accept(CanaryVisitor<R> visitor) {
            return visitor.confirmCanary(this);
        }
    }

    /** Ends the trial. It cordons the canary, so that the pods that EKS evicts do not have to move twice. */
    record PromoteCanary(String nodegroup, String canary) implements CanaryAction {
        @Override
        public <R> R accept(CanaryVisitor<R> visitor) {
            return visitor.promoteCanary(this);
        }
    }

    /**
     * Records how to bring a node group's pods back, before they leave it. Or ends that {@code MoveTrial}, which moves the pods back unless the soak has passed.
     *
     * @param replacement the node group that the plan creates, and that an undo deletes
     * @param repins the edits of pod templates, which an undo reverts
     * @param tenants the workloads whose pods an undo has to find on other nodes, if there is no replacement to drain
     * @param losses as in {@link SetCanaryNodes}
     */
    record SetMoveTrial(
            String nodegroup,
            @Nullable String replacement,
            List<Repin> repins,
            List<Tenant> tenants,
            List<ObjectRef> losses,
            boolean begins)
            implements CanaryAction, TemporaryAction {
        public record Repin(ObjectRef workload, PlacementPatch edit) {}

        /** @param pods how many of its pods ran on the node group */
        public record Tenant(ObjectRef workload, int pods) {}

        @Override
        public <R> R accept(CanaryVisitor<R> visitor) {
            return visitor.setMoveTrial(this);
        }

        @Override
        public ChangedSetting setting() {
            return new ChangedSetting(ChangedSetting.Kind.MOVE_TRIAL, nodegroup);
        }

        /** The same action for the cluster as it is when the trial begins. */
        public SetMoveTrial finding(boolean replacementExists, List<Pod> onNodegroup) {
            Map<ObjectRef, Integer> counts =
                    onNodegroup.stream().collect(Collectors.toMap(Pod::controllerOrSelf, pod -> 1, Integer::sum));
            List<Tenant> present = tenants.stream()
                    .map(tenant -> new Tenant(tenant.workload(), counts.getOrDefault(tenant.workload(), 0)))
                    .toList();
            // A replacement is drained, so the Lease need not list the workloads.
            return replacement != null && !replacementExists
                    ? new SetMoveTrial(nodegroup, replacement, repins, List.of(), losses, begins)
                    : new SetMoveTrial(nodegroup, null, repins, present, losses, begins);
        }
    }
}
