package dev.upshift.plan;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.upshift.model.DefaultAddon;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.Version;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.UpdateConfig;
import dev.upshift.model.kube.AddonSetting;
import dev.upshift.model.kube.Inventory;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.settings.Hook;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The operation that a step performs. Every version that an action installs is pinned in the action. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Action.UpgradeControlPlane.class, name = "upgrade-control-plane"),
    @JsonSubTypes.Type(value = Action.UpdateAddon.class, name = "update-addon"),
    @JsonSubTypes.Type(value = Action.AdoptAddon.class, name = "adopt-addon"),
    @JsonSubTypes.Type(value = Action.RollNodegroup.class, name = "roll-nodegroup"),
    @JsonSubTypes.Type(value = Action.SetUpdateConfig.class, name = "set-update-config"),
    @JsonSubTypes.Type(value = Action.RestartWorkload.class, name = "restart-workload"),
    @JsonSubTypes.Type(value = Action.AwaitNodes.class, name = "await-nodes"),
    @JsonSubTypes.Type(value = Action.Handoff.class, name = "handoff"),
    @JsonSubTypes.Type(value = Action.RunHook.class, name = "run-hook"),
    @JsonSubTypes.Type(value = Action.ScaleNodegroup.class, name = "scale-nodegroup"),
    @JsonSubTypes.Type(value = Action.ScaleWorkload.class, name = "scale-workload"),
    @JsonSubTypes.Type(value = Action.SetFailurePolicy.class, name = "set-failure-policy"),
    @JsonSubTypes.Type(value = Action.SetInstanceType.class, name = "set-instance-type"),
    @JsonSubTypes.Type(value = Action.ReserveCapacity.class, name = "reserve-capacity"),
    @JsonSubTypes.Type(value = Action.ReleaseCapacity.class, name = "release-capacity"),
    @JsonSubTypes.Type(value = Action.RollBackControlPlane.class, name = "roll-back-control-plane"),
    @JsonSubTypes.Type(value = Action.EnableExtendedSupport.class, name = "enable-extended-support"),
    @JsonSubTypes.Type(value = Action.Verify.class, name = "verify"),
    @JsonSubTypes.Type(value = Action.Soak.class, name = "soak"),
    @JsonSubTypes.Type(MigrationAction.class),
    @JsonSubTypes.Type(CanaryAction.class),
    @JsonSubTypes.Type(ControllerChange.class)
})
public sealed interface Action
        permits TemporaryAction,
                Action.UpgradeControlPlane,
                Action.UpdateAddon,
                Action.AdoptAddon,
                Action.RollNodegroup,
                Action.RestartWorkload,
                Action.AwaitNodes,
                Action.Handoff,
                Action.RunHook,
                Action.Verify,
                Action.Soak,
                Action.RollBackControlPlane,
                Action.EnableExtendedSupport,
                MigrationAction,
                CanaryAction,
                ControllerChange {
    <R> R accept(Visitor<R> visitor);

    /** The version that this action upgrades or rolls something back to, if it changes a version. */
    default Optional<Goal> aim() {
        return ActionTraits.of(this).result().filter(goal -> !(goal instanceof Goal.Condition));
    }

    interface Visitor<R> {
        R upgradeControlPlane(UpgradeControlPlane action);

        R updateAddon(UpdateAddon action);

        R adoptAddon(AdoptAddon action);

        R rollNodegroup(RollNodegroup action);

        R setUpdateConfig(SetUpdateConfig action);

        R restartWorkload(RestartWorkload action);

        R awaitNodes(AwaitNodes action);

        R handoff(Handoff action);

        R runHook(RunHook action);

        R verify(Verify action);

        R soak(Soak action);

        R scaleNodegroup(ScaleNodegroup action);

        R scaleWorkload(ScaleWorkload action);

        R setFailurePolicy(SetFailurePolicy action);

        R setInstanceType(SetInstanceType action);

        R reserveCapacity(ReserveCapacity action);

        R releaseCapacity(ReleaseCapacity action);

        R rollBackControlPlane(RollBackControlPlane action);

        R enableExtendedSupport(EnableExtendedSupport action);

        R move(MigrationAction action);

        R canary(CanaryAction action);

        R controllerChange(ControllerChange action);
    }

    /** Upgrades the control plane by one minor version. {@code force} overrides EKS upgrade insights. */
    record UpgradeControlPlane(
            KubeVersion to,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean force) implements Action {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.upgradeControlPlane(this);
        }
    }

    /**
     * Updates an EKS add-on with PRESERVE, and sends its current configuration values and IAM role again.
     *
     * @param carry manually edited settings that are copied into the configuration values, so that the update keeps
     *     them
     */
    record UpdateAddon(
            String name,
            Version to,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<AddonSetting> carry) implements Action {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.updateAddon(this);
        }
    }

    /**
     * Converts a self-managed default add-on to an EKS add-on, with OVERWRITE.
     *
     * @param carry custom settings that become its configuration values
     * @param loses paths of custom settings that cannot be kept; each needs an explicit flag
     */
    record AdoptAddon(
            DefaultAddon name,
            Version to,
            List<AddonSetting> carry,
            List<String> loses,
            @Nullable String serviceAccountRoleArn)
            implements Action {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.adoptAddon(this);
        }
    }

    /** Has EKS replace a managed node group's nodes. {@code force} deletes pods whose eviction a PDB blocks. */
    record RollNodegroup(
            String name,
            KubeVersion to,
            NodeImage image,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean force) implements Action {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.rollNodegroup(this);
        }
    }

    /** Sets a node group's update configuration. It makes or undoes a {@link TemporaryChange}. */
    record SetUpdateConfig(String nodegroup, UpdateConfig to) implements TemporaryAction {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.setUpdateConfig(this);
        }

        @Override
        public ChangedSetting setting() {
            return new ChangedSetting(ChangedSetting.Kind.UPDATE_CONFIG, nodegroup);
        }
    }

    /** Restarts a workload on Fargate, where only a new pod gets a new kubelet. */
    record RestartWorkload(ObjectRef workload, KubeVersion to) implements Action {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.restartWorkload(this);
        }
    }

    /** Waits while AWS or Karpenter replaces nodes. */
    record AwaitNodes(NodeSet nodes, KubeVersion to) implements Action {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.awaitNodes(this);
        }
    }

    /**
     * A manual step. The run pauses until the user has made the change and the cluster meets the goal.
     *
     * @param edit the exact edit or commands, one line per element
     */
    record Handoff(Owner owner, Goal goal, List<String> edit) implements Action {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.handoff(this);
        }
    }

    record RunHook(Hook hook) implements Action {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.runHook(this);
        }
    }

    /** Ends a stage: the cluster is healthy, and the control plane, every node set and every add-on meets its goal. */
    record Verify(List<Goal> goals) implements Action {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.verify(this);
        }
    }

    /**
     * Changes nothing, and ends when the applications have stayed healthy for this long.
     *
     * @param subjects what was changed last, and is on trial
     */
    record Soak(List<ObjectRef> subjects, Duration duration) implements Action {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.soak(this);
        }
    }

    /**
     * Sets a node group's sizes, and waits for its instances. Scaling to zero drains the whole cluster first.
     *
     * @param volumeZones the zones that must have a node again, because volumes are there
     * @param growsUpTo the size up to which the node group may grow beyond {@code to} to reach those zones
     */
    record ScaleNodegroup(
            String nodegroup,
            Nodegroup.Scaling to,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> volumeZones,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) int growsUpTo)
            implements TemporaryAction {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.scaleNodegroup(this);
        }

        @Override
        public ChangedSetting setting() {
            return new ChangedSetting(ChangedSetting.Kind.NODEGROUP_SIZES, nodegroup);
        }

        public boolean empties() {
            return to.desired() == 0;
        }
    }

    /** Scales a workload. When it scales to zero, it waits for the pods to terminate. */
    record ScaleWorkload(ObjectRef workload, int replicas) implements TemporaryAction {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.scaleWorkload(this);
        }

        @Override
        public ChangedSetting setting() {
            return new ChangedSetting(ChangedSetting.Kind.REPLICAS, workload.toString());
        }
    }

    /** Sets a webhook's failure policy. It is set to fail closed again only once one of its pods is Ready. */
    record SetFailurePolicy(Inventory.Webhook webhook, boolean failsClosed) implements TemporaryAction {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.setFailurePolicy(this);
        }

        @Override
        public ChangedSetting setting() {
            return new ChangedSetting(
                    ChangedSetting.Kind.FAILURE_POLICY, webhook.name() + " in " + webhook.configuration());
        }
    }

    /**
     * Gives an empty node group a copy of its launch template version with another instance type. Without a type, it
     * restores the original version.
     */
    record SetInstanceType(
            String nodegroup,
            Nodegroup.Template source,
            @Nullable String instanceType) implements TemporaryAction {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.setInstanceType(this);
        }

        @Override
        public ChangedSetting setting() {
            return new ChangedSetting(ChangedSetting.Kind.INSTANCE_TYPE, nodegroup);
        }
    }

    /** Creates capacity reservations. The counts include running instances, because those fill a reservation first. */
    record ReserveCapacity(String nodegroup, String instanceType, Map<String, Integer> countByZone, Duration lasts)
            implements TemporaryAction {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.reserveCapacity(this);
        }

        @Override
        public ChangedSetting setting() {
            return new ChangedSetting(ChangedSetting.Kind.RESERVATION, nodegroup);
        }
    }

    record ReleaseCapacity(String nodegroup) implements TemporaryAction {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.releaseCapacity(this);
        }

        @Override
        public ChangedSetting setting() {
            return new ChangedSetting(ChangedSetting.Kind.RESERVATION, nodegroup);
        }
    }

    /** Rolls the control plane back by one minor version. {@code force} overrides EKS rollback insights. */
    record RollBackControlPlane(
            KubeVersion to,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean force) implements Action {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.rollBackControlPlane(this);
        }
    }

    /** Sets the EXTENDED upgrade policy, which EKS requires for a rollback to a version past standard support. */
    record EnableExtendedSupport(KubeVersion forVersion) implements Action {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.enableExtendedSupport(this);
        }
    }
}
