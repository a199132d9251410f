package dev.upshift.proof.karpenter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.kube.Node;
import dev.upshift.model.settings.Settings;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.proof.monitor.Interceptor;
import dev.upshift.run.Outcome;
import dev.upshift.run.RunOptions;
import dev.upshift.run.journal.RunEvent;
import dev.upshift.sandbox.spec.BudgetSpec;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.ControllerSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Karpenter does not touch the node of a database's primary, and the operator switches over only on a cordon. */
class KarpenterOperatorsTest {
    private static final KubeVersion NEXT = KubeVersion.parse("1.34");

    @TempDir
    private Path folder;

    private Trial trial(int nodes) {
        ClusterSpec spec = ClusterSpec.cluster("shop", "1.33")
                .zones(1)
                .with(GroupSpec.named("system").nodes(1))
                .with(ControllerSpec.karpenter("1.9.2", "system").nodePool("default"))
                .karpenterNodes("default", nodes, "1.33")
                .with(BudgetSpec.named("db", "a-primary")
                        .selecting(Map.of("cnpg.io/instanceRole", "primary"))
                        .minAvailable("1"));
        for (String role : List.of("primary", "replica")) {
            spec.with(WorkloadSpec.podOf(ObjectRef.of("Cluster", "db", "a"), "a-" + role)
                    .label("cnpg.io/cluster", "a")
                    .label("cnpg.io/instanceRole", role)
                    .nodeSelector(Node.NODEPOOL_LABEL, "default"));
        }
        Trial trial = Trial.of(spec, NEXT.toString(), Settings.DEFAULTS, folder);
        trial.monitor.allowDrains();
        return trial;
    }

    private static List<Node> marked(Trial trial) {
        return trial.sandbox.fleet().nodes().stream()
                .filter(node -> node.label(Node.CORDON_MARK).isPresent())
                .toList();
    }

    private Trial stoppedAtTheCordon() {
        Trial trial = trial(2);
        trial.apply(
                trial.options(RunOptions.Extent.ALL_STAGES),
                Interceptor.Call::proceed,
                () -> !marked(trial).isEmpty());
        assertThat(marked(trial)).hasSize(1);
        return trial;
    }

    @Test
    void thePrimarysNodeIsCordonedLastAndOnce() {
        Trial trial = trial(3);

        assertThat(trial.applyAll().kind()).isEqualTo(Outcome.Kind.FINISHED);

        assertThat(trial.messages(RunEvent.Type.CHANGE))
                .filteredOn(message -> message.startsWith("Cordoning"))
                .hasSize(1);
        assertThat(trial.world.kubelets().values()).containsOnly(NEXT);
        assertThat(trial.note().brackets()).isEmpty();
        assertThat(trial.monitor.breachesAtRest()).isEmpty();
    }

    @Test
    void anotherRunGoesOnFromTheCordon() {
        Trial trial = stoppedAtTheCordon();

        assertThat(trial.applyAll().kind()).isEqualTo(Outcome.Kind.FINISHED);

        assertThat(trial.note().brackets()).isEmpty();
        assertThat(trial.monitor.breachesAtRest()).isEmpty();
    }

    @Test
    void givingThePlanUpUndoesTheCordon() {
        Trial trial = stoppedAtTheCordon();

        trial.apply(trial.options(RunOptions.Extent.ABANDON));

        assertThat(trial.sandbox.fleet().nodes()).noneMatch(Node::cordoned);
        assertThat(trial.note().brackets()).isEmpty();
    }

    @Test
    void aSwitchoverThatCannotHappenFailsTheStepAndUndoesTheCordon() {
        Trial trial = trial(1);

        assertThatThrownBy(trial::applyAll)
                .hasMessageContaining("No operator moved its pods within 30m")
                .hasMessageContaining("kubectl drain");

        assertThat(trial.sandbox.fleet().nodes()).noneMatch(Node::cordoned);
        assertThat(trial.note().brackets()).isEmpty();
    }
}
