package dev.upshift.proof.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.plan.PlanFile;
import dev.upshift.plan.planner.node.CanaryScene;
import dev.upshift.plan.trial.CanaryTrial;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.ClusterSpec;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How the flag and each cluster's settings decide the canaries of a campaign. */
@Tag("slow")
class FleetCanaryTest {
    private static final String PLAN = "upshift fleet plan fleet.yaml --to 1.33 --save camp";

    @TempDir
    private Path folder;

    private FleetScene fleet;

    @BeforeEach
    void setTheScene() {
        fleet = new FleetScene(folder, new ArrayList<>())
                .with("a", Sandbox.of(CanaryScene.shop()))
                .with("b", Sandbox.of(CanaryScene.shop()))
                .with("done", Sandbox.of(ClusterSpec.cluster("shop", "1.33").with(CanaryScene.apps())));
        fleet.write("a.yaml", "nodegroups: {apps: {canary: 50%}}");
        fleet.write(
                "fleet.yaml",
                "waves: [{name: all, clusters: [{sandbox: a, config: a.yaml}, {sandbox: b}, {sandbox: done}]}]");
    }

    @Test
    void withoutTheFlagEachClusterFollowsItsOwnSettings() {
        fleet.expect(0, PLAN);

        assertThat(sizes()).containsExactly("[50%]", "[]", "[]");
    }

    @Test
    void theFlagAppliesToEveryClusterThatHasNodesToUpdate() {
        fleet.expect(0, PLAN + " --canary 2");

        assertThat(sizes()).containsExactly("[2]", "[2]", "[]");
    }

    private Stream<String> sizes() {
        return Stream.of("a", "b", "done")
                .map(name -> PlanFile.read(folder.resolve("camp/" + name + ".plan.json"))
                        .plan())
                .map(plan -> CanaryTrial.allOf(plan).stream()
                        .map(CanaryTrial::size)
                        .toList()
                        .toString());
    }
}
