package dev.upshift.proof.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.KubeVersion;
import dev.upshift.proof.fixture.GeneratedCluster;
import dev.upshift.proof.fixture.GeneratedClusters;
import dev.upshift.proof.fixture.MemoryFolders;
import dev.upshift.proof.fixture.Setup;
import dev.upshift.proof.fixture.Trial;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.Tag;

@Tag("slow")
class ApplyPropertiesTest {

    @Provide
    Arbitrary<GeneratedCluster> scenarios() {
        return GeneratedClusters.all();
    }

    @Property(seed = "3", tries = 120, shrinking = net.jqwik.api.ShrinkingMode.OFF)
    void everyPlanAppliesWithTheMonitorSilent(@ForAll("scenarios") GeneratedCluster scenario) throws IOException {
        Setup setup = new Setup(scenario);
        Path folder = MemoryFolders.create();
        Trial trial = new Trial(setup.spec(), setup.consents(), setup::plan, folder);

        trial.finish();
        // The Fargate node of a pod that is terminating counts for nothing, but takes a moment to go.
        trial.sandbox.sleep(Duration.ofMinutes(1));

        KubeVersion target = scenario.journey().to();
        assertThat(trial.monitor.breachesAtRest()).isEmpty();
        assertThat(trial.world.controlPlane()).isEqualTo(target);
        assertThat(trial.world.kubelets().values()).containsOnly(target);
        assertThat(trial.note().unfinished()).isEmpty();
        MemoryFolders.delete(folder);
    }
}
