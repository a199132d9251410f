package dev.upshift.proof.canary;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.upshift.model.Finding;
import dev.upshift.model.RuleId;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Taint;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.run.Outcome;
import dev.upshift.run.journal.RunEvent;
import dev.upshift.sandbox.spec.GroupSpec;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A canary on which only the cluster's own pods run. */
class CoverageTest {
    @TempDir
    private Path folder;

    @Test
    void isUndoneIfAnApplicationShouldHaveMovedThere() {
        Trial trial = UndoScene.trial(UndoScene.shop(), "1", folder);
        UndoScene.applyUntil(trial, "canary/create");
        // The taint keeps web away, and CoreDNS tolerates it.
        List<String> canary = trial.sandbox.fleet().nodes().stream()
                .filter(node -> node.isIn(UndoScene.CANARY))
                .map(Node::name)
                .toList();
        trial.sandbox
                .ports()
                .kube()
                .setTaint(canary, new Taint("CriticalAddonsOnly", "", Taint.Effect.NO_SCHEDULE), true);

        assertThatThrownBy(trial::applyAll)
                .isInstanceOfSatisfying(
                        UpshiftException.class,
                        e -> assertThat(e.problem().findings())
                                .extracting(Finding::rule)
                                .containsExactly(RuleId.CANARY_UNPROVEN));
        assertThat(trial.messages(RunEvent.Type.CHANGE))
                .anyMatch(change -> change.contains("Evicting") && change.contains("coredns"));
        assertThat(trial.sandbox.ports().eks().nodegroupNames()).containsExactly(UndoScene.GROUP);
    }

    @Test
    void passesForANodeGroupWithoutApplications() {
        Trial trial = UndoScene.trial(
                UndoScene.emptyCluster().with(GroupSpec.named(UndoScene.GROUP).nodes(2)), "1", folder);

        assertThat(trial.applyAll().kind()).isEqualTo(Outcome.Kind.FINISHED);
    }
}
