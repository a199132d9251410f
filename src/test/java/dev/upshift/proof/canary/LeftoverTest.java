package dev.upshift.proof.canary;

import static dev.upshift.proof.canary.UndoScene.CANARY;
import static dev.upshift.proof.canary.UndoScene.GROUP;
import static dev.upshift.proof.canary.UndoScene.NEW;
import static dev.upshift.proof.canary.UndoScene.OLD;
import static dev.upshift.proof.canary.UndoScene.applyUntil;
import static dev.upshift.proof.canary.UndoScene.killAfter;
import static dev.upshift.proof.canary.UndoScene.nodesOf;
import static dev.upshift.proof.canary.UndoScene.podsOf;
import static dev.upshift.proof.canary.UndoScene.requireNothingLeft;
import static dev.upshift.proof.canary.UndoScene.requireUpgraded;
import static dev.upshift.proof.canary.UndoScene.shop;
import static dev.upshift.proof.canary.UndoScene.trial;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.Status;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Taint;
import dev.upshift.model.settings.Settings;
import dev.upshift.plan.Plan;
import dev.upshift.port.EksPort;
import dev.upshift.port.LeasePort;
import dev.upshift.port.RequestToken;
import dev.upshift.proof.Operator;
import dev.upshift.proof.PausesTest;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.proof.monitor.KillSwitch;
import dev.upshift.run.RunOptions;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What other commands make of a canary that a run has left in place. */
@Tag("slow")
class LeftoverTest {
    @TempDir
    private Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"rollback", "upgrade --to 1.36", "upgrade --to 1.36 --canary 2"})
    void anotherPlanIgnoresTheTemporaryGroupAndRemovesIt(String what) {
        Trial trial = trial(Sandbox.of(shop()), "1", Settings.DEFAULTS, folder);
        applyUntil(trial, "/canary/confirm");
        Operator operator = new Operator(trial.sandbox, folder);

        Plan next = operator.plan(what);
        operator.apply(0, "--supersede");

        assertThat(next.origin().nodegroups()).hasSize(1);
        assertThat(trial.world.groups())
                .singleElement()
                .extracting(Nodegroup::version)
                .isEqualTo(next.to());
        assertThat(trial.world.controlPlane()).isEqualTo(what.equals("rollback") ? OLD : NEW);
        assertThat(trial.note().brackets()).isEmpty();
        assertThat(trial.diagnosis()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"relabel", "evict", "deleteNodegroup"})
    void aPlanThatIsAppliedAgainInTheMiddleOfItsAbandonStillTriesTheNewNodes(String call) {
        Trial trial = trial(shop(), "1", folder);
        applyUntil(trial, "/canary/uncordon");
        trial.monitor.startOver();
        assertThatThrownBy(() -> trial.apply(trial.options(RunOptions.Extent.ABANDON), killAfter(call), () -> false))
                .isInstanceOf(KillSwitch.Killed.class);
        trial.monitor.startOver();

        applyUntil(trial, "/canary/soak");

        assertThat(nodesOf(trial, CANARY))
                .singleElement()
                .matches(node ->
                        !node.cordoned() && node.label(Node.UNBALANCED_LABEL).isEmpty());
        assertThat(podsOf(trial, CANARY)).anyMatch(pod -> pod.ready() && !pod.staysWithNode());
        requireUpgraded(trial);
    }

    @Test
    void doctorCallsACanaryLeftOverOnlyIfThereIsNoRecordOfIt() {
        Trial trial = trial(shop(), "1", folder);
        applyUntil(trial, "/canary/drain");
        Operator operator = new Operator(trial.sandbox, folder);
        String chosen = nodesOf(trial, GROUP).stream()
                .filter(Node::cordoned)
                .findFirst()
                .orElseThrow()
                .name();
        assertThat(operator.doctor()).contains("temporary-change", "--abandon").doesNotContain("canary-left");

        LeasePort.Writer lease = trial.sandbox.ports().lease();
        trial.sandbox.fleet().deleteLease();
        lease.create(new LeasePort.Content(null, Duration.ofMinutes(1), trial.sandbox.now(), ""));

        assertThat(operator.doctor())
                .contains(
                        "canary-left",
                        "--nodegroup-name " + CANARY,
                        "kubectl uncordon " + chosen,
                        "kubectl annotate node " + chosen + " " + Node.NO_SCALE_DOWN + "-",
                        Node.UNBALANCED_LABEL + "-",
                        Node.CANARY_MARK + "-",
                        Taint.NOT_CANARY.key() + "-");
        trial.monitor.startOver();
        trial.apply(trial.options(RunOptions.Extent.ABANDON));
        requireNothingLeft(trial);
        assertThat(trial.diagnosis()).isEmpty();
    }

    @Test
    void aUsersGroupWithTheCanarysNameIsNeverTouched() {
        Trial trial = trial(shop(), "1", folder);
        applyUntil(trial, "/canary/choose-nodes");
        Nodegroup theirs = Sandbox.of(
                        ClusterSpec.cluster("shop", NEW.toString()).with(GroupSpec.named(CANARY)))
                .ports()
                .eks()
                .nodegroup(CANARY)
                .orElseThrow();
        EksPort.Writer eks = trial.sandbox.ports().eks();
        eks.createNodegroup(theirs, eks.groupDetail(GROUP).orElseThrow().forCopy(), new RequestToken("theirs"));

        assertThat(PausesTest.problemOf(trial::applyAll).toString()).contains("the canary needs that name");
        trial.apply(trial.options(RunOptions.Extent.ABANDON));

        assertThat(trial.world.group(CANARY).status()).isNotEqualTo(Status.DELETING);
        assertThat(trial.diagnosis()).doesNotContain("canary-left");
    }
}
