package dev.upshift.proof.rollback;

import static dev.upshift.proof.RollbackScene.shop;
import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.Version;
import dev.upshift.model.aws.Insight;
import dev.upshift.proof.RollbackScene;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What a rollback makes of EKS's insights, and of components that are too new. */
class RollbackFindingsTest {
    private static final String NAME = "EKS add-on rollback compatibility";
    private static final String ARN = "arn:aws:eks:us-west-2:111122223333:addon/shop/%s/0a1b";
    private static final Instant BEFORE_PLANNING = Instant.EPOCH;
    private static final Instant AFTER_PLANNING = Instant.parse("2100-01-01T00:00:00Z");

    @TempDir
    private Path folder;

    @ParameterizedTest
    @CsvSource({"1.34, 0", "1.35, 3"})
    void onlyAnInsightForTheVersionReturnedToBlocks(String version, int exit) {
        RollbackScene scene =
                upgraded(shop().with(insight(version, "Fields are in use.", BEFORE_PLANNING, List.of(), List.of())));

        scene.run(exit, "check --rollback --sandbox BOX");
        scene.planRollback(exit);
    }

    static Stream<Insight> waysToNameKubeProxy() {
        return Stream.of(
                insight("1.35", "Not compatible.", BEFORE_PLANNING, List.of(ARN.formatted("kube-proxy")), List.of()),
                insight("1.35", "Not compatible.", BEFORE_PLANNING, List.of("kube-proxy"), List.of()),
                insight("1.35", "Not compatible.", BEFORE_PLANNING, List.of(), List.of("kube-proxy", "vpc-cni")),
                insight("1.35", "Not compatible: kube-proxy.", BEFORE_PLANNING, List.of(), List.of()));
    }

    @ParameterizedTest
    @MethodSource("waysToNameKubeProxy")
    void anInsightAboutAnAddonThatThePlanMovesDoesNotBlock(Insight insight) {
        RollbackScene scene = upgraded(shop().with(insight));

        scene.run(0, "check --rollback --sandbox BOX");
        scene.planRollback(0);
        scene.applyRollback(0);
    }

    @Test
    void anInsightThatAlsoNamesAnAddonThatThePlanLeavesBlocks() {
        List<String> both = List.of(ARN.formatted("kube-proxy"), ARN.formatted("vpc-cni"));
        RollbackScene scene =
                upgraded(shop().with(insight("1.35", "Not compatible.", BEFORE_PLANNING, both, List.of())));

        scene.run(3, "check --rollback --sandbox BOX");
        assertThat(scene.planRollback(3)).contains(NAME, "--force-insights 1.35");
    }

    @Test
    void anInsightThatStillFailsOnceTheAddonHasMovedBlocksAtTheGate() {
        RollbackScene scene = upgraded(
                shop().with(insight("1.35", "Not compatible.", AFTER_PLANNING, List.of("kube-proxy"), List.of())));
        scene.planRollback(0);

        assertThat(scene.applyRollback(3)).contains("rollback/control-plane", NAME, "--force-insights 1.35");
        assertThat(scene.world.controlPlane()).hasToString("1.36");
        assertThat(scene.world.addons().get("kube-proxy").minor()).isEqualTo(35);
    }

    @Test
    void namesAComponentThatDoesNotSupportTheOlderVersion() {
        RollbackScene scene = upgraded(shop().with(WorkloadSpec.deployment("kube-system", "autoscaler")
                .image("registry.example/autoscaling/cluster-autoscaler:latest")));
        scene.sandbox.fleet().upgrade("cluster-autoscaler", Version.parse("1.36.0"));
        String warning = "Cluster Autoscaler 1.36.0 supports Kubernetes 1.36, not 1.35";

        assertThat(scene.run(0, "check --rollback --sandbox BOX")).contains(warning);
        assertThat(scene.planRollback(0)).contains(warning);
    }

    private RollbackScene upgraded(ClusterSpec spec) {
        RollbackScene scene = new RollbackScene(spec, folder);
        scene.upgrade(0);
        return scene;
    }

    private static Insight insight(
            String version, String reason, Instant refreshed, List<String> resources, List<String> addons) {
        return new Insight(
                "id",
                NAME,
                Insight.Category.ROLLBACK_READINESS,
                KubeVersion.parse(version),
                Insight.State.ERROR,
                reason,
                "Downgrade them.",
                refreshed,
                resources,
                addons,
                List.of());
    }
}
