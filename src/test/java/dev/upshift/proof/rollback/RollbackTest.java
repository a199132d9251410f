package dev.upshift.proof.rollback;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.aws.Insight;
import dev.upshift.model.kube.Node;
import dev.upshift.model.settings.Settings;
import dev.upshift.plan.Action;
import dev.upshift.plan.Consent;
import dev.upshift.plan.Plan;
import dev.upshift.plan.validate.PlanValidator;
import dev.upshift.plan.validate.Violation;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.proof.monitor.Interceptor;
import dev.upshift.run.RunOptions;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.BudgetSpec;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.Timings;
import dev.upshift.sandbox.spec.WorkloadSpec;
import dev.upshift.store.Json;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

public class RollbackTest {
    public static final Consent STOP_WORKER = new Consent(Consent.Kind.ALLOW_RESTART, "jobs/worker");

    @TempDir
    private Path folder;

    private final ClusterSpec shop = ClusterSpec.cluster("shop", "1.35")
            .with(GroupSpec.named("b").zones(1))
            .with(WorkloadSpec.deployment("shop", "web").replicas(3))
            .with(BudgetSpec.named("shop", "web"));

    /** At 1.34 and under the STANDARD policy, when standard support of 1.33 is over. */
    public static Sandbox upgradedOutOfExtendedSupport(Timings timings, Path folder) {
        ClusterSpec spec = ClusterSpec.cluster("shop", "1.33")
                .timings(timings)
                .startingAt(Trial.TODAY.atStartOfDay(ZoneOffset.UTC).toInstant())
                .with(GroupSpec.named("general").zones(1).nodes(1))
                .fargateProfile("jobs", "jobs")
                .with(WorkloadSpec.deployment("jobs", "worker").replicas(1));
        Trial upgrade = Trial.of(spec, "1.34", Settings.DEFAULTS, folder.resolve("up"));
        upgrade.finish();
        String state = Json.MAPPER
                .writeValueAsString(upgrade.sandbox.save())
                .replace("\"extendedSupport\":true", "\"extendedSupport\":false");
        return Sandbox.of(Json.MAPPER.readValue(state, Sandbox.State.class));
    }

    @Test
    void takesNodesThenAddonsThenTheControlPlaneBack() {
        Trial back = rollback(upgraded(shop));
        back.finish();

        assertThat(back.monitor.breachesAtRest()).isEmpty();
        assertThat(back.world.controlPlane()).hasToString("1.35");
        assertThat(back.world.kubelets().values()).containsOnly(KubeVersion.parse("1.35"));
        assertThat(back.saved().plan().steps())
                .extracting(step -> step.id().text())
                .containsSubsequence("rollback/nodegroup/b", "rollback/addon/kube-proxy", "rollback/control-plane");
    }

    @Test
    void worksFromAnUpgradeWhoseRollFailedHalfway() {
        Trial upgrade = Trial.of(shop, "1.36", Settings.DEFAULTS, folder.resolve("up"));
        BooleanSupplier crashTheShopOnceDrainsBegin = () -> {
            if (upgrade.world.ports().kube().nodes().stream()
                    .anyMatch(node -> node.kubelet().minor() == 36)) {
                upgrade.sandbox.fleet().setCrashing(ObjectRef.of("Deployment", "shop", "web"), true);
            }
            return false;
        };
        assertThatThrownBy(() -> upgrade.apply(
                        upgrade.options(RunOptions.Extent.ALL_STAGES),
                        Interceptor.Call::proceed,
                        crashTheShopOnceDrainsBegin))
                .hasMessageContaining("PodEvictionFailure");
        assertThat(upgrade.diagnosis()).contains("eviction-blocked", "roll-unfinished");
        upgrade.sandbox.fleet().setCrashing(ObjectRef.of("Deployment", "shop", "web"), false);
        upgrade.sandbox.sleep(Duration.ofMinutes(30));

        Trial back = rollback(upgrade.sandbox);
        back.apply(new RunOptions(
                RunOptions.Extent.ALL_STAGES,
                null,
                null,
                new RunOptions.Supersede(""),
                RunOptions.DEFAULT_POLL_INTERVAL,
                RunOptions.DEFAULT_LOCK_DURATION,
                "back",
                /* ignoresWindows= */ false));

        assertThat(back.world.controlPlane()).hasToString("1.35");
        assertThat(back.world.kubelets().values()).containsOnly(KubeVersion.parse("1.35"));
        assertThat(back.diagnosis()).isEmpty();
        assertThatThrownBy(upgrade::applyAll).hasMessageContaining("the plan is no longer valid");
    }

    @Test
    void handsOffKarpenterAndLeavesAutoModeToAws() {
        Trial back = rollback(upgraded(shop.karpenterNodes("default", 1, "1.35").autoModeNodes(1)));
        back.finish();

        assertThat(back.saved().plan().actions(Action.Handoff.class))
                .singleElement()
                .satisfies(handoff -> assertThat(handoff.edit().get(0)).contains("pin spec.amiSelectorTerms"));
        assertThat(back.world.ports().kube().nodes()).extracting(Node::kubelet).containsOnly(KubeVersion.parse("1.35"));
    }

    @Test
    void stopsFargatePodsOnlyWithConsentAndSaysWhatExtendedSupportCosts() {
        Sandbox sandbox = upgradedOutOfExtendedSupport(Timings.REALISTIC, folder);
        assertThat(refusalOf(sandbox)).singleElement().asString().contains("must be stopped");

        Trial back = rollback(sandbox, STOP_WORKER);
        back.finish();

        assertThat(back.saved().plan().findings())
                .extracting(Finding::summary)
                .anyMatch(summary -> summary.contains("$0.60 an hour instead of $0.10"));
        assertThat(back.monitor.breachesAtRest()).isEmpty();
        assertThat(back.world.ports().eks().cluster().extendedSupport()).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"ERROR, true", "UNKNOWN, true", "WARNING, false"})
    void anInsightThatIsNotKnownToPassBlocksUnlessItIsOnlyAWarningOrIsForced(Insight.State state, boolean blocks) {
        Sandbox sandbox = upgraded(shop.with(new Insight(
                "api",
                "New APIs in use",
                Insight.Category.ROLLBACK_READINESS,
                null,
                state,
                "In use.",
                "Stop.",
                null,
                List.of(),
                List.of(),
                List.of())));
        if (blocks) {
            assertThat(refusalOf(sandbox)).singleElement().asString().contains("New APIs in use");
        }

        Trial back = blocks ? rollback(sandbox, new Consent(Consent.Kind.FORCE_INSIGHTS, "1.35")) : rollback(sandbox);
        back.finish();
        assertThat(back.monitor.breachesAtRest()).isEmpty();
    }

    @Test
    void refusesWhatEksWould() {
        assertThat(refusalOf(Sandbox.of(shop))).singleElement().asString().contains("was created at 1.35");

        Sandbox late = upgraded(shop);
        Trial plannedInTime = rollback(late);
        late.sleep(Duration.ofDays(7));
        assertThat(refusalOf(late)).singleElement().asString().contains("The 7-day rollback window");
        assertThatThrownBy(plannedInTime::applyAll).hasMessageContaining("not safe to start step rollback/nodegroup/");
        assertThat(plannedInTime.monitor.changesMade()).isEmpty();

        Trial once = rollback(upgraded(shop));
        once.finish();
        assertThat(refusalOf(once.sandbox)).singleElement().asString().contains("only one minor");
    }

    @Test
    void theValidatorRefusesARollbackThatLeavesNodesAhead() {
        String plan =
                Json.MAPPER.writeValueAsString(rollback(upgraded(shop)).saved().plan());
        Plan rollingOnlyOne = Json.MAPPER.readValue(
                plan.replace("\"name\":\"b\",\"to\":\"1.35\"", "\"name\":\"b\",\"to\":\"1.36\""), Plan.class);

        assertThat(PlanValidator.violations(rollingOnlyOne))
                .extracting(Violation::message)
                .anyMatch(message -> message.contains("node group b, expected nothing newer than 1.35"));
    }

    private Sandbox upgraded(ClusterSpec spec) {
        Trial upgrade = Trial.of(spec, "1.36", Settings.DEFAULTS, folder.resolve("up"));
        upgrade.finish();
        return upgrade.sandbox;
    }

    private Trial rollback(Sandbox sandbox, Consent... consents) {
        return new Trial(
                sandbox,
                List.of(consents),
                ports -> Trial.planning(ports, Settings.DEFAULTS, consents)
                        .rollback(null)
                        .plan(),
                folder.resolve("back"));
    }

    private List<String> refusalOf(Sandbox sandbox) {
        return catchThrowableOfType(UpshiftException.class, () -> rollback(sandbox)).problem().findings().stream()
                .map(Finding::summary)
                .toList();
    }
}
