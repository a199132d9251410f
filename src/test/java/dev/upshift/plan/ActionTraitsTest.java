package dev.upshift.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.kube.NodeSet;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Each action tells its gate what the rules need to know. */
class ActionTraitsTest {
    private static final KubeVersion TO = KubeVersion.parse("1.34");
    private static final Goal.KubeletsAt GENERAL = new Goal.KubeletsAt(NodeSet.nodegroup("general"), TO);

    @Test
    void onlyAForcedNodeGroupUpdateMayOverrideAPdb() {
        assertThat(gateOf(update(false))).isEqualTo(new Gate.NodeUpdate(GENERAL, Optional.empty()));
        assertThat(gateOf(update(true)))
                .isEqualTo(new Gate.NodeUpdate(
                        GENERAL, Optional.of(new Consent(Consent.Kind.FORCE_NODEGROUP, "general"))));
    }

    @Test
    void driftStartsWhenAHoldIsReleasedAndNotWhenItIsMade() {
        assertThat(gateOf(new ControllerChange.SetDriftHold("default", true, List.of())))
                .isEqualTo(new Gate.None());
        assertThat(gateOf(new ControllerChange.SetDriftHold("default", false, List.of())))
                .isEqualTo(new Gate.Drift(NodeSet.karpenterPool("default")));
    }

    @Test
    void everyDrainPassesItsGateOnceEvenIfThatChecksOnlyHealth() {
        assertThat(List.of(
                        new DrainTarget.Managed("general"),
                        new DrainTarget.Temporary("canary"),
                        new DrainTarget.Drifted("default", TO)))
                .map(nodes -> ActionTraits.of(new MigrationAction.DrainNodes(nodes, List.of(), List.of(), false)))
                .allMatch(traits -> traits.gate().exists() && traits.gatedOncePerRun());
        assertThat(ActionTraits.of(update(false)).gatedOncePerRun()).isFalse();
    }

    @Test
    void theRulesForADrainRunAlreadyBeforeItsNodesAreCordoned() {
        DrainTarget nodes = new DrainTarget.Managed("general");
        Gate drain = new Gate.Drain(NodeSet.nodegroup("general"));

        assertThat(gateOf(new MigrationAction.SetCordon(nodes, true))).isEqualTo(drain);
        assertThat(gateOf(new MigrationAction.DrainNodes(nodes, List.of(), List.of(), false)))
                .isEqualTo(drain);
        assertThat(gateOf(new MigrationAction.SetCordon(nodes, false))).isEqualTo(new Gate.None());
    }

    private static Action update(boolean force) {
        return new Action.RollNodegroup("general", TO, NodeImage.EksRelease.NEWEST, force);
    }

    private static Gate gateOf(Action action) {
        return ActionTraits.of(action).gate();
    }
}
