package dev.upshift.proof.controller;

import static dev.upshift.proof.fixture.Refusal.blockersOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.Severity;
import dev.upshift.model.Version;
import dev.upshift.model.controller.NodePool;
import dev.upshift.model.controller.ReleaseHistory;
import dev.upshift.model.controller.Reproduction;
import dev.upshift.model.controller.Revision;
import dev.upshift.model.settings.Settings;
import dev.upshift.plan.ControllerChange;
import dev.upshift.plan.Plan;
import dev.upshift.port.Ports;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.proof.monitor.Interceptor;
import dev.upshift.proof.node.SoakTest;
import dev.upshift.run.Outcome;
import dev.upshift.run.journal.RunEvent;
import dev.upshift.run.step.controller.ReleaseComparison;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.ControllerSpec;
import dev.upshift.store.Json;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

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
                .extracting(each -> each.rule().text(), Finding::object)
                .containsExactly(tuple("crds-owned-elsewhere", PLATFORM));
    }

    @Test
    void crdsInAReleaseOfTheCrdChartAreUpgradedThereWhateverItsName() {
        Plan plan = plan(withCrdsInAReleaseOf("karpenter-crd"), "1.9");

        assertThat(plan.findings()).extracting(each -> each.rule().text()).doesNotContain("crds-owned-elsewhere");
        assertThat(plan.actions(ControllerChange.UpgradeCrds.class))
                .extracting(ControllerChange.UpgradeCrds::release)
                .containsExactly(PLATFORM);
    }

    @Test
    void aReleaseToAvoidBlocks() {
        Ports ports = Sandbox.of(running("1.8.1")).ports();

        assertThat(blockersOf(() -> plan(ports, "1.8.4")))
                .extracting(each -> each.rule().text(), Finding::object)
                .containsExactly(tuple("controller-release-bad", KARPENTER));
    }

    @ParameterizedTest
    @CsvSource({"1.8.1, 1.8.3", "1.8.1, 1.8.5", "1.8.4, 1.8.5"})
    void anUpgradeMayStopBeforeSkipOrLeaveAReleaseToAvoid(String from, String to) {
        Plan plan = plan(Sandbox.of(running(from)).ports(), to);

        assertThat(plan.findings()).extracting(each -> each.rule().text()).doesNotContain("controller-release-bad");
        assertThat(plan.actions(ControllerChange.UpgradeController.class))
                .extracting(upgrade -> upgrade.chart().appVersion())
                .containsExactly(Version.parse(to));
    }

    @Test
    void aReleaseOfTerraformsBlocksAPlanThatTookItForHelms() {
        Plan unaware = plan(Sandbox.of(running("1.8.1")).ports(), "1.9");
        Trial trial = new Trial(installedByTerraform(), List.of(), ports -> unaware, folder);

        assertThat(blockersOf(trial::applyAll))
                .extracting(each -> each.rule().text(), Finding::object)
                .containsExactly(tuple("release-of-terraform", KARPENTER));
        assertThat(trial.monitor.changesMade()).isEmpty();
    }

    @Test
    void aReleaseOfTerraformsIsUpgradedWithAWarningIfTheSettingsGiveItToHelm() {
        Settings settings =
                SoakTest.settings(folder, "owners: [{object: Deployment/kube-system/karpenter, owner: helm}]");
        Trial trial = new Trial(
                installedByTerraform(),
                List.of(),
                ports -> Trial.planning(ports, settings)
                        .controller("karpenter", Version.parse("1.9"), false)
                        .plan(),
                folder);

        trial.finish();

        assertThat(trial.saved().plan().findings())
                .extracting(each -> each.rule().text(), Finding::severity)
                .contains(tuple("release-of-terraform", Severity.WARNING));
        assertThat(trial.world.ports().helmStorage().history(RELEASE).revisions())
                .hasSize(2);
    }

    @Test
    void aReleaseThatItsChartDoesNotReproduceIsNotUpgraded() {
        Trial trial = new Trial(running("1.8.1"), List.of(), ports -> plan(ports, "1.9"), folder);

        assertThat(blockersOf(() -> trial.applyAll(differing(null))))
                .extracting(each -> each.rule().text(), Finding::object)
                .containsExactly(tuple("release-differs", RELEASE));
        assertThat(trial.world.ports().helmStorage().history(RELEASE).revisions())
                .hasSize(1);
    }

    @Test
    void aDifferenceThatMayBeHarmlessOnlyWarns() {
        Trial trial = new Trial(running("1.8.1"), List.of(), ports -> plan(ports, "1.9"), folder);
        Interceptor inDoubt = differing("The chart looks up objects in the cluster.");

        assertThat(new ReleaseComparison(inDoubt.around(trial.world.ports()))
                        .before(trial.saved().plan().steps()))
                .extracting(each -> each.rule().text(), Finding::blocks)
                .containsExactly(tuple("release-not-compared", false));
        assertThat(trial.applyAll(inDoubt).kind()).isEqualTo(Outcome.Kind.FINISHED);
    }

    @Test
    void aNodePoolThatIsNoLongerReadyRollsTheReleaseBack() {
        Trial trial = new Trial(running("1.8.1"), List.of(), ports -> plan(ports, "1.9"), folder);

        assertThat(blockersOf(() -> trial.applyAll(nodePoolNotReady(trial, Integer.MAX_VALUE))))
                .extracting(
                        finding -> finding.rule().text(),
                        finding -> finding.object().name())
                .containsExactly(tuple("nodepool-not-ready", "default"));
        assertThat(trial.messages(RunEvent.Type.CHANGE)).last().asString().contains("back to revision 1");
    }

    @Test
    void aNodePoolThatIsSoonReadyAgainDoesNot() {
        Trial trial = new Trial(running("1.8.1"), List.of(), ports -> plan(ports, "1.9"), folder);

        assertThat(trial.applyAll(nodePoolNotReady(trial, 3)).kind()).isEqualTo(Outcome.Kind.FINISHED);
        assertThat(trial.messages(RunEvent.Type.PROGRESS)).anyMatch(message -> message.contains("was Ready before"));
    }

    @Test
    void aHelmOperationThatSomeoneBeganAfterPlanningStopsTheUpgrade() {
        Trial trial = withRevisionAfterPlanning(Revision.State.PENDING_UPGRADE);

        assertThat(blockersOf(trial::applyAll))
                .extracting(finding -> finding.rule().text(), Finding::object)
                .containsExactly(tuple("release-pending", RELEASE));
    }

    @Test
    void oneThatHasEndedInFailureDoesNot() {
        assertThat(withRevisionAfterPlanning(Revision.State.FAILED).applyAll().kind())
                .isEqualTo(Outcome.Kind.FINISHED);
    }

    private Trial withRevisionAfterPlanning(Revision.State state) {
        Plan plan = plan(Sandbox.of(running("1.8.1")).ports(), "1.9");
        ControllerSpec later = ControllersTest.karpenter("1.8.1")
                .with(new Revision(2, state, "karpenter", "1.8.2", false, false, List.of()));
        return new Trial(ControllersTest.cluster("1.32", later), List.of(), ports -> plan, folder);
    }

    /** Affects so many reads, from the moment that the release is upgraded. */
    private static Interceptor nodePoolNotReady(Trial trial, int times) {
        AtomicInteger reads = new AtomicInteger();
        return call -> {
            Object answer = call.proceed();
            boolean upgraded = trial.messages(RunEvent.Type.CHANGE).stream()
                    .anyMatch(message -> message.startsWith("Upgrading " + RELEASE + " "));
            if (!upgraded || !call.name().equals("nodePools") || reads.incrementAndGet() > times) {
                return answer;
            }
            ObjectNode pool = Json.MAPPER.valueToTree(((List<?>) answer).get(0));
            return List.of(Json.MAPPER.treeToValue(pool.put("ready", false), NodePool.class));
        };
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

    private static ClusterSpec installedByTerraform() {
        return ControllersTest.cluster(
                "1.32", ControllersTest.karpenter("1.8.1").ownedBy(Owner.TERRAFORM));
    }

    private static Ports withCrdsInAReleaseOf(String chart) {
        ControllerSpec platform = ControllerSpec.of("platform", "registry.example/platform:1.0.0", "1.0.0")
                .with(new Revision(2, Revision.State.DEPLOYED, chart, "1.8.1", false, false, List.of()));
        Ports ports = Sandbox.of(running("1.8.1").with(platform)).ports();
        ports.kube().crds().forEach(crd -> ports.kube().adoptCrd(crd.name(), PLATFORM));
        return ports;
    }

    private static Plan plan(Ports ports, String to) {
        return Trial.planning(ports, Settings.DEFAULTS)
                .controller("karpenter", Version.parse(to), false)
                .plan();
    }
}
