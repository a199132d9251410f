package dev.upshift.proof.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.settings.Settings;
import dev.upshift.plan.StepId;
import dev.upshift.proof.RollbackScene;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.proof.monitor.Interceptor;
import dev.upshift.run.Outcome;
import dev.upshift.run.RunOptions;
import dev.upshift.run.journal.RunEvent;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import dev.upshift.store.SettingsFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A soak on a sandbox: when it starts, when it starts again, and how it ends. */
public class SoakTest {
    private static final Duration SOAK = Duration.ofMinutes(10);
    private static final ObjectRef WEB = ObjectRef.of("Deployment", "shop", "web");
    private static final String FIRST = "1.36/nodegroup/a/soak";
    private static final String SETTINGS = """
            health: {soak: 10m}
            timeouts: {gate: 5m}
            healthUrls: [https://shop.example.com/healthz]
            """;
    private static final String HOST = "shop.example.com";

    @TempDir
    private Path folder;

    public static ClusterSpec twoGroups() {
        return ClusterSpec.cluster("shop", "1.35")
                .with(GroupSpec.named("a").zones(1).nodes(2))
                .with(GroupSpec.named("b").zones(1).nodes(1))
                .with(WorkloadSpec.deployment("shop", "web").replicas(2));
    }

    public static Settings settings(Path folder, String yaml) {
        try {
            return SettingsFile.load(Files.writeString(folder.resolve("settings.yaml"), yaml), folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Test
    void theNextNodeGroupWaitsForTheSoakWhichFollowsTheRestores() {
        Trial trial = trial("nodegroups: {a: {maxUnavailable: 2}}");

        assertThat(trial.applyAll().kind()).isEqualTo(Outcome.Kind.FINISHED);

        Instant start = at(trial, RunEvent.Type.STEP_STARTED, FIRST);
        assertThat(start).isAfterOrEqualTo(at(trial, RunEvent.Type.STEP_DONE, "1.36/nodegroup/a/restore-pace"));
        assertThat(at(trial, RunEvent.Type.STEP_STARTED, "1.36/nodegroup/b"))
                .isBetween(start.plus(SOAK), start.plus(SOAK).plusSeconds(30));
        assertThat(trial.note().soak()).isEmpty();
        assertThat(trial.monitor.breachesAtRest()).isEmpty();
    }

    @Test
    void damageThatPassesStartsItAgain() {
        Trial trial = trial("");
        Interceptor crashesForAWhile = duringFirstSoak(
                trial,
                elapsed -> trial.sandbox.fleet().setCrashing(WEB, elapsed.toMinutes() >= 4 && elapsed.toMinutes() < 6));

        assertThat(trial.applyAll(crashesForAWhile).kind()).isEqualTo(Outcome.Kind.FINISHED);

        assertThat(at(trial, RunEvent.Type.STEP_DONE, FIRST))
                .isAfterOrEqualTo(at(trial, RunEvent.Type.RECOVERED, FIRST).plus(SOAK));
    }

    @Test
    void damageThatKeepsComingBackEndsTheRun() {
        Trial trial = trial("");
        Interceptor flaps =
                duringFirstSoak(trial, elapsed -> trial.sandbox.fleet().setCrashing(WEB, elapsed.toMinutes() % 8 >= 6));

        assertThatThrownBy(() -> trial.applyAll(flaps)).hasMessageContaining("unhealthy 3 times during step " + FIRST);
        assertThat(versionOfB(trial)).isEqualTo("1.35");
    }

    @Test
    void lastingDamageStopsTheRunBeforeTheNextNodeGroup() {
        Trial trial = trial("");
        Interceptor crashes =
                duringFirstSoak(trial, elapsed -> trial.sandbox.fleet().setCrashing(WEB, elapsed.toMinutes() >= 8));

        assertThatThrownBy(() -> trial.applyAll(crashes))
                .isInstanceOfSatisfying(
                        UpshiftException.class,
                        e -> assertThat(e.problem().reason()).isEqualTo(Reason.BLOCKED))
                .hasMessageContaining(FIRST);

        assertThat(versionOfB(trial)).isEqualTo("1.35");
    }

    @Test
    void aFailedCheckEndsTheRunAtOnceAndTheNextRunSoaksInFull() {
        Trial trial = trial("");
        Interceptor fails = duringFirstSoak(trial, elapsed -> markAfter(elapsed, trial.probes.failing));

        assertThatThrownBy(() -> trial.applyAll(fails)).hasMessageContaining("A health check has failed");

        assertThat(trial.sandbox.now())
                .isBefore(at(trial, RunEvent.Type.STEP_STARTED, FIRST).plus(Duration.ofMinutes(3)));
        trial.probes.failing.clear();
        assertThat(soakLeftAfter(Duration.ofHours(1), trial)).isGreaterThanOrEqualTo(SOAK);
    }

    @Test
    void aCheckThatStaysUnknownPausesTheRunAndTheNextRunSoaksInFull() {
        Trial trial = trial("");

        Outcome outcome =
                trial.applyAll(duringFirstSoak(trial, elapsed -> markAfter(elapsed, trial.probes.unreachable)));

        assertThat(outcome.kind()).isEqualTo(Outcome.Kind.STOPPED);
        assertThat(outcome.message()).contains("still unknown after 5m", HOST);
        assertThat(versionOfB(trial)).isEqualTo("1.35");
        trial.probes.unreachable.clear();
        assertThat(soakLeftAfter(Duration.ofHours(1), trial)).isGreaterThanOrEqualTo(SOAK);
    }

    @Test
    void aDeadlineInterruptsItAndAShortWindowIsEnoughForTheRest() {
        Trial trial = interruptedAfterSevenMinutes();
        trial.events.clear();
        Instant resumed = trial.sandbox.now();

        trial.apply(options(null, resumed.plus(Duration.ofMinutes(4))));

        assertThat(Duration.between(resumed, at(trial, RunEvent.Type.STEP_DONE, FIRST)))
                .isBetween(Duration.ofMinutes(2), Duration.ofMinutes(4));
        assertThat(versionOfB(trial)).isEqualTo("1.35");
    }

    @Test
    void aSoakWhoseTimeIsOverStillEndsOnlyThroughTheGate() {
        Trial trial = interruptedAfterSevenMinutes();
        trial.sandbox.fleet().setCrashing(WEB, true);
        trial.sandbox.sleep(Duration.ofHours(1));

        assertThatThrownBy(trial::applyAll).hasMessageContaining(FIRST);

        assertThat(trial.note().soak()).isEmpty();
    }

    @Test
    void aNodeGroupThatWasUpdatedLongAgoIsSoakedAllTheSame() {
        Trial trial = trial("");
        trial.apply(options("1.36/nodegroup/a", null));

        assertThat(soakLeftAfter(Duration.ofDays(2), trial)).isGreaterThanOrEqualTo(SOAK);
    }

    @Test
    void theFlagOverridesTheSettingsAndZeroSwitchesSoaksOff() throws IOException {
        RollbackScene scene = new RollbackScene(twoGroups(), folder);
        String plan = "plan upgrade --to 1.36 --sandbox BOX --save UP";
        Files.writeString(folder.resolve("upshift.yaml"), "health: {soak: 10m}");

        assertThat(scene.run(0, plan + " --soak 0")).doesNotContain("soak");
        assertThat(scene.run(2, plan + " --soak 5")).contains("'5' is not a duration");
        assertThat(scene.run(2, plan + " --soak 169h")).contains("at most 168h");
        assertThat(scene.run(2, plan + " --soak 5m --strategy offline")).contains("nothing to soak");
        assertThat(scene.run(0, plan + " --soak 25m")).contains("2 soaks");
        for (String format : List.of("markdown", "html")) {
            assertThat(scene.run(0, "show UP -o " + format)).contains("Soak node group a for 25m", "sleep 1500");
        }
        assertThat(scene.run(0, "rehearse UP -o json")).contains(FIRST);
        scene.run(0, "apply UP --yes");
        scene.planRollback(0);
        assertThat(scene.run(0, "show BACK")).doesNotContain("soak");
    }

    private Trial interruptedAfterSevenMinutes() {
        Trial trial = trial("");
        trial.apply(options("1.36/nodegroup/a", null));
        Outcome outcome = trial.apply(options(null, trial.sandbox.now().plus(Duration.ofMinutes(7))));
        assertThat(outcome.message()).contains("The deadline has been reached");
        assertThat(trial.note().soak()).isPresent();
        return trial;
    }

    private Trial trial(String moreSettings) {
        return Trial.of(twoGroups(), "1.36", settings(folder, SETTINGS + moreSettings), folder);
    }

    private static RunOptions options(@Nullable String until, @Nullable Instant deadline) {
        return new RunOptions(
                RunOptions.Extent.ALL_STAGES,
                until == null ? null : new StepId(until),
                deadline,
                null,
                RunOptions.DEFAULT_POLL_INTERVAL,
                RunOptions.DEFAULT_LOCK_DURATION,
                "run",
                /* ignoresWindows= */ false);
    }

    private static void markAfter(Duration elapsed, Set<String> hosts) {
        if (elapsed.toMinutes() >= 2) {
            hosts.add(HOST);
        }
    }

    /** At each poll since the first soak started, gives the time since then. */
    private static Interceptor duringFirstSoak(Trial trial, Consumer<Duration> action) {
        return call -> {
            if (call.name().equals("sleep")) {
                find(trial, RunEvent.Type.STEP_STARTED, FIRST)
                        .ifPresent(start -> action.accept(Duration.between(start, trial.sandbox.now())));
            }
            return call.proceed();
        };
    }

    private static Duration soakLeftAfter(Duration pause, Trial trial) {
        trial.sandbox.sleep(pause);
        trial.events.clear();
        Instant resumed = trial.sandbox.now();
        assertThat(trial.applyAll().kind()).isEqualTo(Outcome.Kind.FINISHED);
        return Duration.between(resumed, at(trial, RunEvent.Type.STEP_DONE, FIRST));
    }

    private static String versionOfB(Trial trial) {
        return trial.sandbox
                .ports()
                .eks()
                .nodegroup("b")
                .orElseThrow()
                .version()
                .toString();
    }

    private static Instant at(Trial trial, RunEvent.Type type, String step) {
        return find(trial, type, step).orElseThrow();
    }

    private static Optional<Instant> find(Trial trial, RunEvent.Type type, String step) {
        return trial.events.stream()
                .filter(event -> event.type() == type && new StepId(step).equals(event.step()))
                .map(RunEvent::at)
                .findFirst();
    }
}
