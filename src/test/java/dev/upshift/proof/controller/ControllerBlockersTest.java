package dev.upshift.proof.controller;

import static dev.upshift.proof.fixture.Refusal.blockersOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Version;
import dev.upshift.model.controller.ReleaseHistory;
import dev.upshift.model.controller.Reproduction;
import dev.upshift.model.controller.Revision;
import dev.upshift.model.settings.Settings;
import dev.upshift.plan.ControllerChange;
import dev.upshift.plan.Plan;
import dev.upshift.port.Ports;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.proof.monitor.Interceptor;
import dev.upshift.run.Outcome;
import dev.upshift.run.step.controller.ReleaseComparison;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.ControllerSpec;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each blocker of a controller upgrade, and the nearest cluster that it lets through. */
class ControllerBlockersTest {
    private static final ObjectRef KARPENTER = ObjectRef.of("Deployment", "kube-system", "karpenter");
    private static final ObjectRef RELEASE = ReleaseHistory.refOf("kube-system", "karpenter");
    private static final ObjectRef PLATFORM = ReleaseHistory.refOf("kube-system", "platform");
    private static final String DIFFERENCE = "Deployment kube-system/karpenter: spec.template.spec.tolerations";

    @TempDir
    private Path folder;

    @Test
    void crdsInAReleaseOfAnotherChartBlock() {
        Ports ports = withCrdsInAReleaseOf("platform");

        assertThat(blockersOf(() -> plan(ports, "1.9")))
                .extracting(Finding::rule, Finding::object)
                .containsExactly(tuple("crds-owned-elsewhere", PLATFORM));
    }

    @Test
    void crdsInAReleaseOfTheCrdChartAreUpgradedThereWhateverItsName() {
        Plan plan = plan(withCrdsInAReleaseOf("karpenter-crd"), "1.9");

        assertThat(plan.findings()).extracting(Finding::rule).doesNotContain("crds-owned-elsewhere");
        assertThat(plan.actions(ControllerChange.UpgradeCrds.class))
                .extracting(ControllerChange.UpgradeCrds::release)
                .containsExactly(PLATFORM);
    }

    @Test
    void aReleaseToAvoidBlocks() {
        Ports ports = Sandbox.of(running("1.8.1")).ports();

        assertThat(blockersOf(() -> plan(ports, "1.8.4")))
                .extracting(Finding::rule, Finding::object)
                .containsExactly(tuple("controller-release-bad", KARPENTER));
    }

    @ParameterizedTest
    @CsvSource({"1.8.1, 1.8.3", "1.8.1, 1.8.5", "1.8.4, 1.8.5"})
    void anUpgradeMayStopBeforeSkipOrLeaveAReleaseToAvoid(String from, String to) {
        Plan plan = plan(Sandbox.of(running(from)).ports(), to);

        assertThat(plan.findings()).extracting(Finding::rule).doesNotContain("controller-release-bad");
        assertThat(plan.actions(ControllerChange.UpgradeController.class))
                .extracting(upgrade -> upgrade.chart().appVersion())
                .containsExactly(Version.parse(to));
    }

    @Test
    void aReleaseThatItsChartDoesNotReproduceIsNotUpgraded() {
        Trial trial = new Trial(running("1.8.1"), List.of(), ports -> plan(ports, "1.9"), folder);

        assertThat(blockersOf(() -> trial.applyAll(differing(null))))
                .extracting(Finding::rule, Finding::object)
                .containsExactly(tuple("release-differs", RELEASE));
        assertThat(trial.world.ports().controllers().history(RELEASE).revisions())
                .hasSize(1);
    }

    @Test
    void aDifferenceThatMayBeHarmlessOnlyWarns() {
        Trial trial = new Trial(running("1.8.1"), List.of(), ports -> plan(ports, "1.9"), folder);
        Interceptor inDoubt = differing("The chart looks up objects in the cluster.");

        assertThat(new ReleaseComparison(inDoubt.around(trial.world.ports()))
                        .before(trial.saved().plan().steps()))
                .extracting(Finding::rule, Finding::blocks)
                .containsExactly(tuple("release-not-compared", false));
        assertThat(trial.applyAll(inDoubt).kind()).isEqualTo(Outcome.Kind.FINISHED);
    }

    /** The sandbox has no manifests, so this answers in place of Helm. */
    private static Interceptor differing(@Nullable String doubt) {
        return call -> call.name().equals("reproduce")
                ? new Reproduction(List.of(), List.of(DIFFERENCE), doubt)
                : call.proceed();
    }

    private static ClusterSpec running(String version) {
        return ControllersTest.cluster("1.32", ControllersTest.karpenter(version));
    }

    private static Ports withCrdsInAReleaseOf(String chart) {
        ControllerSpec platform = ControllerSpec.of("platform", "registry.example/platform:1.0.0", "1.0.0")
                .with(new Revision(2, Revision.State.DEPLOYED, chart, "1.8.1", false, false, List.of()));
        Ports ports = Sandbox.of(running("1.8.1").with(platform)).ports();
        ports.controllers().crds().forEach(crd -> ports.controllers().adoptCrd(crd.name(), PLATFORM));
        return ports;
    }

    private static Plan plan(Ports ports, String to) {
        return Trial.planning(ports, Settings.DEFAULTS)
                .controller("karpenter", Version.parse(to), false)
                .plan();
    }
}
