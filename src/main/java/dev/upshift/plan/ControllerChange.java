package dev.upshift.plan;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Version;
import dev.upshift.model.controller.AmiChoice;
import dev.upshift.model.controller.Chart;
import dev.upshift.model.controller.NodePool;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The actions that upgrade controllers, and those that control when Karpenter replaces nodes. */
@JsonSubTypes({
    @JsonSubTypes.Type(value = ControllerChange.UpgradeCrds.class, name = "upgrade-crds"),
    @JsonSubTypes.Type(value = ControllerChange.UpgradeController.class, name = "upgrade-controller"),
    @JsonSubTypes.Type(value = ControllerChange.SetDriftHold.class, name = "set-drift-hold"),
    @JsonSubTypes.Type(value = ControllerChange.SetPoolEmpty.class, name = "set-nodepool-empty"),
    @JsonSubTypes.Type(value = ControllerChange.SetAmis.class, name = "set-nodeclass-amis"),
    @JsonSubTypes.Type(value = ControllerChange.SetTestPool.class, name = "set-test-nodepool"),
    @JsonSubTypes.Type(value = ControllerChange.UncordonPool.class, name = "uncordon-nodepool")
})
public sealed interface ControllerChange extends Action {
    <R> R accept(ChangeVisitor<R> visitor);

    @Override
    default <R> R accept(Action.Visitor<R> visitor) {
        return visitor.controllerChange(this);
    }

    /** The chart that the step needs, if any. */
    default Optional<Chart> needs() {
        return Optional.empty();
    }

    interface ChangeVisitor<R> {
        R upgradeCrds(UpgradeCrds action);

        R upgradeController(UpgradeController action);

        R setDriftHold(SetDriftHold action);

        R setPoolEmpty(SetPoolEmpty action);

        R setAmis(SetAmis action);

        R setTestPool(SetTestPool action);

        R uncordonPool(UncordonPool action);
    }

    /**
     * Backs up and upgrades a component's CRDs. This is never undone: deleting a CRD deletes all its objects.
     *
     * @param release the Helm release of the CRD chart; without one, the files in the chart's {@code crds/} are applied
     * @param groups the API groups to back up, besides those of the chart's files
     */
    record UpgradeCrds(String name, Chart chart, @Nullable ObjectRef release, List<String> groups)
            implements ControllerChange {
        @Override
        public <R> R accept(ChangeVisitor<R> visitor) {
            return visitor.upgradeCrds(this);
        }

        @Override
        public Optional<Chart> needs() {
            return Optional.of(chart);
        }
    }

    /**
     * Upgrades a Helm release with its current values, verifies it, and rolls it back on a failure.
     *
     * @param dropsValues the paths of pinned image values to omit; they need an explicit flag
     * @param oldestKubernetes with {@code newestKubernetes}, the Kubernetes versions that the new release supports
     * @param staysReady the NodePools and EC2NodeClasses that must be Ready afterwards
     */
    record UpgradeController(
            String name,
            Version to,
            ObjectRef workload,
            ObjectRef release,
            Chart chart,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> dropsValues,
            KubeVersion oldestKubernetes,
            @Nullable KubeVersion newestKubernetes,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<ObjectRef> staysReady)
            implements ControllerChange {
        @Override
        public <R> R accept(ChangeVisitor<R> visitor) {
            return visitor.upgradeController(this);
        }

        @Override
        public Optional<Chart> needs() {
            return Optional.of(chart);
        }
    }

    /** Adds or removes a NodePool disruption budget that pauses drift. {@code budgets} are the original budgets. */
    record SetDriftHold(String nodePool, boolean held, List<NodePool.Budget> budgets)
            implements ControllerChange, TemporaryAction {
        @Override
        public <R> R accept(ChangeVisitor<R> visitor) {
            return visitor.setDriftHold(this);
        }

        @Override
        public ChangedSetting setting() {
            return new ChangedSetting(ChangedSetting.Kind.NODEPOOL_BUDGETS, nodePool);
        }

        /** Returns the disruption budgets to write. Other edits that were made in the meantime are kept. */
        public List<NodePool.Budget> applyTo(List<NodePool.Budget> present) {
            List<NodePool.Budget> others = present.stream()
                    .filter(budget -> !budget.equals(NodePool.Budget.HOLD))
                    .toList();
            List<NodePool.Budget> implied = List.of(NodePool.Budget.DEFAULT);
            if (held) {
                return Stream.concat((others.isEmpty() ? implied : others).stream(), Stream.of(NodePool.Budget.HOLD))
                        .toList();
            }
            return budgets.isEmpty() && others.equals(implied) ? budgets : others;
        }
    }

    /**
     * Stops a NodePool from launching nodes and terminates its nodes in spite of PDBs, or lets it launch nodes again.
     *
     * @param cpuLimit the NodePool's original limit, which is set to zero in the meantime
     * @param replicas the replicas of a static NodePool, which accepts no CPU limit and is scaled to zero instead
     */
    record SetPoolEmpty(
            String nodePool,
            boolean empty,
            @Nullable JsonNode cpuLimit,
            @Nullable Integer replicas) implements ControllerChange, TemporaryAction {
        public static SetPoolEmpty of(NodePool pool, boolean empty) {
            return new SetPoolEmpty(pool.name(), empty, pool.cpuLimit(), pool.replicas());
        }

        @Override
        public <R> R accept(ChangeVisitor<R> visitor) {
            return visitor.setPoolEmpty(this);
        }

        @Override
        public ChangedSetting setting() {
            return new ChangedSetting(ChangedSetting.Kind.NODEPOOL_LIMIT, nodePool);
        }
    }

    /**
     * Sets an EC2NodeClass's AMIs. An alias follows the control plane version, so a rollback temporarily replaces it
     * with the names of the older AMIs.
     */
    record SetAmis(String nodeClass, AmiChoice to) implements ControllerChange, TemporaryAction {
        @Override
        public <R> R accept(ChangeVisitor<R> visitor) {
            return visitor.setAmis(this);
        }

        @Override
        public ChangedSetting setting() {
            return new ChangedSetting(ChangedSetting.Kind.NODECLASS_AMIS, nodeClass);
        }
    }

    /**
     * Creates or deletes a NodePool that only Upshift's canary pod can use. Deletion waits for its nodes to terminate.
     */
    record SetTestPool(String nodePool, String like, boolean present) implements ControllerChange, TemporaryAction {
        @Override
        public <R> R accept(ChangeVisitor<R> visitor) {
            return visitor.setTestPool(this);
        }

        @Override
        public ChangedSetting setting() {
            return new ChangedSetting(ChangedSetting.Kind.TEST_NODEPOOL, nodePool);
        }
    }

    /** No plan has this step. A wait for Karpenter records it on the Lease before it cordons a node for an operator. */
    record UncordonPool(String nodePool) implements ControllerChange, TemporaryAction {
        @Override
        public <R> R accept(ChangeVisitor<R> visitor) {
            return visitor.uncordonPool(this);
        }

        @Override
        public ChangedSetting setting() {
            return new ChangedSetting(ChangedSetting.Kind.NODEPOOL_CORDONS, nodePool);
        }
    }
}
