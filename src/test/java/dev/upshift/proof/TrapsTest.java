package dev.upshift.proof;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.aws.Addon;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.settings.Strategy;
import dev.upshift.port.PortException;
import dev.upshift.port.Ports;
import dev.upshift.proof.fixture.AddonScene;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.run.Outcome;
import dev.upshift.run.journal.RunEvent;
import dev.upshift.sandbox.spec.AddonSpec;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.Quirk;
import dev.upshift.sandbox.spec.Quirks;
import dev.upshift.sandbox.spec.Timing;
import dev.upshift.sandbox.spec.Timings;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Each way in which EKS misleads a caller, met by a whole run. */
class TrapsTest {
    private final ClusterSpec spec =
            ClusterSpec.cluster("shop", "1.32").quirks(Quirks.NONE).with(GroupSpec.named("general"));

    @TempDir
    private Path folder;

    @Test
    void theHiddenConflictIsWaitedOut() {
        Trial trial =
                finished(spec.with(Quirk.HIDDEN_CONFLICT).timing(Timing.HIDDEN_WORK, Duration.ofMinutes(40)), "1.34");

        assertThat(trial.messages(RunEvent.Type.WAITING)).anyMatch(message -> message.contains("still busy"));
        assertThat(trial.world.updates(UpdateSubject.CLUSTER)).hasSize(2);
    }

    @Test
    void aHiddenConflictThatOutlastsTheTimeoutSaysToTryLater() {
        Trial trial = trial(spec.with(Quirk.HIDDEN_CONFLICT).timing(Timing.HIDDEN_WORK, Duration.ofHours(5)), "1.34");

        assertThat(catchThrowableOfType(UpshiftException.class, trial::applyAll)
                        .problem()
                        .reason())
                .isEqualTo(Reason.CLUSTER_BUSY);

        trial.sandbox.sleep(Duration.ofHours(5));
        assertThat(trial.applyAll().kind()).isEqualTo(Outcome.Kind.FINISHED);
    }

    @Test
    void aStatusThatLagsStartsNothingEarly() {
        Trial trial = finished(spec.with(Quirk.STATUS_LAGS).timing(Timing.STATUS_LAG, Duration.ofHours(1)), "1.33");

        Instant hop = trial.world.updates(UpdateSubject.CLUSTER).get(0).createdAt();
        Instant roll =
                trial.world.updates(UpdateSubject.nodegroup("general")).get(0).createdAt();
        assertThat(roll).isAfter(hop.plus(Timings.REALISTIC.of(Timing.CONTROL_PLANE_UPDATE)));
    }

    @Test
    void aVersionThatFlipsIsNotTakenForDoneOrForUndone() {
        Duration flipping = Duration.ofMinutes(8);
        Trial trial = finished(spec.with(Quirk.VERSION_FLIPS).timing(Timing.VERSION_FLIP, flipping), "1.33");

        assertThat(trial.world.updates(UpdateSubject.CLUSTER)).hasSize(1);
        assertThat(trial.messages(RunEvent.Type.PROGRESS))
                .filteredOn(message -> message.contains("consistently"))
                .hasSizeGreaterThanOrEqualTo((int) flipping.toMinutes());
    }

    @Test
    void throttlingFailsNoStep() {
        Trial trial = finished(spec.quirks(new Quirks(Set.of(), 41)), "1.33");

        assertThat(trial.messages(RunEvent.Type.WAITING)).anyMatch(message -> message.contains("throttling"));
    }

    @Test
    void anApiServerThatGoesAwayForLongerThanTheLockLastsIsWaitedFor() {
        Trial trial = finished(
                spec.with(Quirk.API_SERVER_AWAY).timing(Timing.API_SERVER_SWAP, Duration.ofMinutes(5)), "1.33");

        assertThat(trial.messages(RunEvent.Type.WAITING)).anyMatch(message -> message.contains("does not answer"));
    }

    @Test
    void anAnswerThatIsLostMakesNoSecondUpdateEvenIfEksForgetsTokens() {
        Trial trial = trial(spec.with(Quirk.TOKENS_FORGOTTEN), "1.33");
        Set<String> lost = new HashSet<>();

        Outcome outcome = trial.applyAll(call -> {
            Object answer = call.proceed();
            if (call.isChange() && lost.add(call.method().toString())) {
                throw new PortException(PortException.Kind.UNAVAILABLE, "Timed out.", "");
            }
            return answer;
        });

        assertThat(outcome.kind()).isEqualTo(Outcome.Kind.FINISHED);
        assertThat(lost).hasSizeGreaterThan(4);
        assertThat(trial.monitor.breachesAtRest()).isEmpty();
    }

    @Test
    void fargateHandingOutTheOldKubeletLeadsToAnotherRestart() {
        ClusterSpec lagging = spec.with(Quirk.FARGATE_LAGS)
                .timing(Timing.FARGATE_LAG, Duration.ofMinutes(14))
                .fargateProfile("jobs", "jobs")
                .with(WorkloadSpec.deployment("jobs", "worker"));

        Trial trial = finished(lagging, "1.33");

        assertThat(trial.messages(RunEvent.Type.CHANGE))
                .filteredOn(message -> message.startsWith("Restarting"))
                .hasSizeGreaterThan(1);
    }

    @Test
    void anUpdateKeepsTheRoleTheValuesPodIdentityAndAnEditedCorefile() {
        String corefile = ".:53 {\n  ready\n  forward . 10.0.0.2\n}\n";
        ClusterSpec careless = spec.with(Quirk.OMITTED_FIELDS_CLEARED)
                .with(Quirk.PRESERVE_LOSES_COREFILE)
                .with(AddonSpec.managed(DefaultAddon.COREDNS).setting("corefile", corefile))
                .with(AddonSpec.managed("aws-ebs-csi-driver")
                        .role("role")
                        .podIdentity("association")
                        .configurationValues("a: 1"));

        Trial trial = Trial.of(careless, "1.33", AddonScene.settings(Settings.Builds.DEFAULT, Map.of()), folder);
        assertThat(trial.applyAll().kind()).isEqualTo(Outcome.Kind.FINISHED);
        assertThat(trial.monitor.breachesAtRest()).isEmpty();
        Ports ports = trial.sandbox.ports();

        assertThat(ports.eks().addon("aws-ebs-csi-driver").orElseThrow())
                .extracting(
                        addon -> addon.version().minor(),
                        Addon::serviceAccountRoleArn,
                        Addon::configurationValues,
                        Addon::podIdentityAssociations)
                .containsExactly(51, "role", "a: 1", List.of("association"));
        assertThat(ports.kube()
                        .addonInstall(DefaultAddon.COREDNS)
                        .orElseThrow()
                        .setting("corefile")
                        .map(JsonNode::asString))
                .contains(corefile);
    }

    @Test
    void whereEksWantsLevelGroupsTheRefusalLeadsToLockstep() {
        Trial trial = new Trial(
                spec.with(Quirk.GROUPS_MUST_BE_LEVEL),
                List.of(),
                ports -> Trial.plan(ports, "1.34", Strategy.SKEW, Settings.DEFAULTS),
                folder);

        assertThat(PausesTest.problemOf(trial::applyAll).fix()).contains("--strategy lockstep", "--supersede");
    }

    @Test
    void whereEksEnforcesInsightsTheRefusalNamesTheFlagAndNothingIsForcedUnasked() {
        Trial trial = trial(spec.with(Quirk.INSIGHTS_ENFORCED), "1.35");

        assertThat(PausesTest.problemOf(trial::applyAll).fix()).contains("--force-insights 1.35");
        assertThat(trial.world.controlPlane()).hasToString("1.34");
        assertThat(trial.monitor.breaches()).isEmpty();
    }

    private Trial trial(ClusterSpec cluster, String to) {
        return Trial.of(cluster, to, Settings.DEFAULTS, folder);
    }

    private Trial finished(ClusterSpec cluster, String to) {
        Trial trial = trial(cluster, to);
        assertThat(trial.applyAll().kind()).isEqualTo(Outcome.Kind.FINISHED);
        assertThat(trial.monitor.breachesAtRest()).isEmpty();
        assertThat(trial.world.kubelets().values()).containsOnly(KubeVersion.parse(to));
        return trial;
    }
}
