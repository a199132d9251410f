package dev.upshift.proof;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.KubeVersion;
import dev.upshift.proof.monitor.ActualCluster;
import dev.upshift.proof.window.Ending;
import dev.upshift.proof.window.UserValues;
import dev.upshift.proof.window.WatchedCluster;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.SandboxDirectory;
import dev.upshift.sandbox.Scenario;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Runs that release 0.1.0 left half done. Both began on the scenario {@code controllers} with a webhook added. The offline
 * one stopped at zero nodes. The lockstep one stopped with its drift hold and its {@code maxUnavailable} in place.
 */
class ReleasedRunsTest {
    private static final Path SAMPLES = Path.of("src/test/resources/formats/v1");
    private static final Path BOX = Path.of("/srv/shop/box");
    private static final String FLAGS = " --yes --as-of 2026-12-01 --poll-interval 1m";

    @TempDir
    private Path folder;

    private WatchedCluster cluster;

    @ParameterizedTest
    @ValueSource(strings = {"paused-offline", "paused-lockstep"})
    void goesOnToItsEnd(String sample) throws IOException {
        open(sample);

        cluster.restoreWith("upshift apply plan.json" + FLAGS);

        requireAllAt("1.33");
    }

    @ParameterizedTest
    @ValueSource(strings = {"paused-offline", "paused-lockstep"})
    void goesOnToItsEndWithoutTheLease(String sample) throws IOException {
        open(sample);
        cluster.sandbox.fleet().deleteLease();

        cluster.restoreWith("upshift apply plan.json" + FLAGS);

        requireAllAt("1.33");
    }

    @ParameterizedTest
    @ValueSource(strings = {"paused-offline", "paused-lockstep"})
    void isAbandonedWithItsPlan(String sample) throws IOException {
        open(sample);

        cluster.restoreWith("upshift apply plan.json --abandon" + FLAGS);
    }

    @ParameterizedTest
    @ValueSource(strings = {"paused-offline", "paused-lockstep"})
    void isAbandonedWithItsPlanWithoutTheLease(String sample) throws IOException {
        open(sample);
        cluster.sandbox.fleet().deleteLease();

        cluster.restoreWith("upshift apply plan.json --abandon" + FLAGS);
    }

    @ParameterizedTest
    @ValueSource(strings = {"paused-offline", "paused-lockstep"})
    void isAbandonedByTheCommandThatStatusPrints(String sample) throws IOException {
        open(sample);
        Files.delete(folder.resolve("plan.json"));
        Ending status = cluster.status();

        assertThat(status.down()).isEqualTo(sample.equals("paused-offline"));
        cluster.restoreWith(status.restore().orElseThrow() + FLAGS);
    }

    @ParameterizedTest
    @ValueSource(strings = {"paused-offline", "paused-lockstep"})
    void isSuperseded(String sample) throws IOException {
        open(sample);
        cluster.monitor.allow(false, false);

        Ending planned =
                cluster.run("upshift plan upgrade --to 1.34 --save next.json --as-of 2026-12-01 --sandbox " + BOX);
        assertThat(planned.exit()).as(planned.output()).isZero();
        cluster.restoreWith("upshift apply next.json --supersede --all-stages" + FLAGS);

        requireAllAt("1.34");
    }

    /** That release enforced webhooks first, although their pods may need Karpenter's nodes. */
    @ParameterizedTest
    @ValueSource(strings = {"", " --abandon"})
    void startsKarpenterBeforeItEnforcesWebhooks(String flag) throws IOException {
        open("paused-offline");

        cluster.restoreWith("upshift apply plan.json" + flag + FLAGS);

        assertThat(cluster.monitor.changesMade().stream()
                        .filter(change -> change.contains("karpenter to 2") || change.contains("to true")))
                .hasSize(2)
                .last()
                .asString()
                .contains("to true");
    }

    private void open(String sample) throws IOException {
        Files.copy(SAMPLES.resolve(sample).resolve("plan.json"), folder.resolve("plan.json"));
        Sandbox sandbox = SandboxDirectory.read(SAMPLES.resolve(sample));
        Sandbox before = Sandbox.of(Scenario.CONTROLLERS.spec());
        before.fleet().setInventory(sandbox.fleet().save().inventory());
        cluster = new WatchedCluster(sandbox, new UserValues(before), folder, BOX, new ArrayList<>());
        cluster.monitor.allow(sample.equals("paused-offline"), false);
        assertThat(cluster.values.differences(sandbox)).hasSizeGreaterThanOrEqualTo(2);
    }

    private void requireAllAt(String version) {
        ActualCluster world = new ActualCluster(cluster.sandbox.ports());
        assertThat(world.controlPlane()).hasToString(version);
        assertThat(world.kubelets().values()).containsOnly(KubeVersion.parse(version));
    }
}
