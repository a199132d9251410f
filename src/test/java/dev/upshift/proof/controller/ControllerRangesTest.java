package dev.upshift.proof.controller;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.app.PlanService;
import dev.upshift.catalog.Catalog;
import dev.upshift.catalog.Components;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Version;
import dev.upshift.model.aws.ClusterVersion;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.settings.Strategy;
import dev.upshift.plan.Action;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.sandbox.Sandbox;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every known release of Karpenter, from every version that it supports to every later one, under each strategy. */
@Tag("slow")
class ControllerRangesTest {
    private static final Catalog CATALOG = Catalog.bundled();
    private static final Components.Component KARPENTER =
            requireNonNull(CATALOG.components().components().get(Components.KARPENTER));
    private static final List<KubeVersion> VERSIONS = CATALOG.calendar().clusterVersions().stream()
            .map(ClusterVersion::version)
            .filter(version -> version.isAtLeast(KubeVersion.parse("1.30")))
            .sorted()
            .toList();

    static Stream<KubeVersion> starts() {
        return VERSIONS.subList(0, VERSIONS.size() - 1).stream();
    }

    @ParameterizedTest
    @MethodSource("starts")
    void noPlanLeavesItOutsideItsRangeOrMovesItMoreOftenThanItMust(KubeVersion start) {
        int plans = 0;
        for (Version release :
                CATALOG.controllers().named(Components.KARPENTER).orElseThrow().newestPatches()) {
            if (supports(release, start)) {
                PlanService planning = Trial.planning(
                        Sandbox.of(ControllersTest.cluster(
                                        start.toString(), ControllersTest.karpenter(release.toString())))
                                .ports(),
                        Settings.DEFAULTS);
                for (KubeVersion target :
                        VERSIONS.stream().filter(start::isBefore).toList()) {
                    for (Strategy strategy : List.of(Strategy.LOCKSTEP, Strategy.SKEW)) {
                        judge(planning.upgrade(target, strategy).plan(), release, start);
                        plans++;
                    }
                }
            }
        }
        assertThat(plans).isPositive();
    }

    private static void judge(Plan plan, Version first, KubeVersion start) {
        Version release = first;
        KubeVersion cluster = start;
        int moves = 0;
        for (Step step : plan.steps()) {
            if (step.action() instanceof Action.UpgradeControlPlane hop) {
                cluster = hop.to();
            } else if (step.upgrades().isPresent()) {
                release = step.upgrades().get().version();
                moves++;
            }
            assertThat(supports(release, cluster))
                    .as("%s under %s, from %s in %s", release, cluster, first, plan.title())
                    .isTrue();
        }
        int stops = first.isBefore(Version.parse("1.0")) ? 1 : 0;
        int needed = supports(first, plan.to()) ? 0 : 1;
        boolean oneReleaseSpansAll = !KARPENTER.releasesFor(start, plan.to()).isEmpty();
        assertThat(moves)
                .as("from %s in %s", first, plan.title())
                .isLessThanOrEqualTo(needed + stops + (oneReleaseSpansAll ? 0 : 1));
    }

    private static boolean supports(Version release, KubeVersion cluster) {
        return KARPENTER.rangeOf(release).orElseThrow().holds(cluster);
    }
}
