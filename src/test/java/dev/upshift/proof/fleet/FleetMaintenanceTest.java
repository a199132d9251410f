package dev.upshift.proof.fleet;

import static dev.upshift.proof.fleet.FleetScene.APPLY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.Quirks;
import dev.upshift.sandbox.spec.Timings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each cluster of a campaign keeps to its own maintenance windows and freezes. */
class FleetMaintenanceTest {
    @TempDir
    private Path folder;

    private FleetScene fleet;

    @BeforeEach
    void planWithOneClusterFrozen() {
        fleet = new FleetScene(folder, new ArrayList<>());
        for (String name : List.of("a", "b", "c")) {
            fleet.with(
                    name,
                    Sandbox.of(ClusterSpec.cluster("shop", "1.32")
                            .with(GroupSpec.named("general").nodes(1))
                            .quirks(Quirks.NONE)
                            .timings(Timings.BRISK)));
        }
        fleet.write("b.yaml", "maintenance: {freezes: [{from: 2026-12-01, reason: Audit}]}\n");
        fleet.write("fleet.yaml", """
                waves:
                - {name: first, soak: 0s, clusters: [{sandbox: a}, {sandbox: b, config: b.yaml}]}
                - {name: second, clusters: [{sandbox: c}]}
                """);
        fleet.expect(0, "upshift fleet plan fleet.yaml --save camp --to 1.33");
    }

    @Test
    void theCampaignWaitsForTheFrozenClusterAndThenGoesOn() {
        assertThat(fleet.expect(0, APPLY + " --dry-run").words()).contains("would pause before", "Audit");

        assertThat(fleet.expect(5, APPLY).words()).contains("frozen on 2026-12-01: Audit.");
        assertThat(fleet.versions()).isEqualTo("a 1.33, b 1.32, c 1.32");

        fleet.expect(0, APPLY);
        assertThat(fleet.versions()).isEqualTo("a 1.33, b 1.33, c 1.33");
    }

    @Test
    void theFlagOverridesTheFreeze() {
        assertThat(fleet.expect(0, APPLY + " --ignore-windows").words())
                .containsOnlyOnce("ignores the maintenance windows");
    }
}
