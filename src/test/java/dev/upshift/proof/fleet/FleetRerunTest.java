package dev.upshift.proof.fleet;

import static dev.upshift.proof.fleet.FleetScene.APPLY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.ObjectRef;
import dev.upshift.port.LeasePort;
import dev.upshift.proof.offline.OfflineTest;
import dev.upshift.proof.window.Ending;
import dev.upshift.proof.window.Mishap;
import dev.upshift.proof.window.WatchedCluster;
import dev.upshift.run.lock.LeaseNote;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.Quirks;
import dev.upshift.sandbox.spec.Timings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which clusters a second {@code fleet apply} works on, and what it says of those that the first left down. */
@Tag("slow")
class FleetRerunTest {
    @TempDir
    private Path folder;

    private FleetScene fleet;

    @BeforeEach
    void setTheScene() {
        fleet = new FleetScene(folder, new ArrayList<>());
    }

    private static Sandbox small(String version) {
        return Sandbox.of(ClusterSpec.cluster("shop", version)
                .with(GroupSpec.named("general").nodes(1))
                .without(DefaultAddon.COREDNS)
                .without(DefaultAddon.VPC_CNI)
                .without(DefaultAddon.KUBE_PROXY)
                .quirks(Quirks.NONE)
                .timings(Timings.BRISK));
    }

    private void oneWave() {
        fleet.with("a", small("1.32")).with("b", small("1.32")).plan("1.35", "lockstep", "0s", "a b");
    }

    /** Staging is done, and both production clusters have no nodes. */
    private void productionDown() {
        fleet.with("staging", Sandbox.of(OfflineTest.shop("1.32")))
                .with("a", small("1.32"))
                .with("b", small("1.32"))
                .plan("1.33", "offline", "1h", "staging", "a b");
        fleet.expect(5, APPLY);
        fleet.endSoak("wave1");
        assertThat(fleet.expect(5, APPLY + " --until offline/down/general").down())
                .isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " --parallel 3"})
    void killedAtAnyMomentOfItsSecondRunItEndsAsIfItWasNot(String flags) {
        fleet.with("a", small("1.32"))
                .with("b", small("1.33"))
                .with("c", small("1.32"))
                .plan("1.35", "lockstep", "0s", "a b c");
        fleet.expect(5, APPLY);
        int kills = 0;
        for (String victim : List.of("b", "c")) {
            for (int moment = 0; ; moment++) {
                FleetScene killed = fleet.copy();
                Mishap kill = new Mishap(Mishap.Kind.KILL, moment, killed.sandbox(victim));
                if (killed.run(APPLY + flags, victim, kill).exit() != Ending.KILLED) {
                    break;
                }
                // After the last write to the last cluster, the run was complete, and the next is no rerun.
                if (!killed.clusters.values().stream().allMatch(cluster -> isAtRestAfter(2, cluster))) {
                    kills++;
                    killed.expect(5, APPLY + flags);
                }
                assertThat(killed.versions()).as("%s in %s", kill, victim).isEqualTo("a 1.34, b 1.35, c 1.34");
                assertThat(killed.clusters.values())
                        .allMatch(cluster -> isAtRestAfter(2, cluster))
                        .allSatisfy(cluster ->
                                assertThat(cluster.monitor.breachesAtRest()).isEmpty());
            }
        }
        assertThat(kills).isGreaterThan(16);
    }

    private static boolean isAtRestAfter(int stages, WatchedCluster cluster) {
        LeasePort.Content lease =
                cluster.sandbox.ports().lease().read().orElseThrow().content();
        return lease.holder() == null
                && LeaseNote.parse(lease.note()).plan().stagesDone().size() == stages;
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " --all-stages"})
    void aClusterThatKeepsFailingKeepsTheOthersWithinAStage(String flags) {
        oneWave();
        for (int tries = 0; tries < 3; tries++) {
            Mishap refusal = new Mishap(Mishap.Kind.REFUSAL, 0, fleet.sandbox("b"));
            assertThat(fleet.run(APPLY + flags, "b", refusal).exit()).isEqualTo(1);
        }
        assertThat(fleet.versions()).isEqualTo("a 1.33, b 1.32");
    }

    @Test
    void aManualStepKeepsTheOthersWithinAStage() {
        fleet.write("b.yaml", "owners: [{object: Nodegroup/general, owner: terraform}]\n");
        fleet.with("a", small("1.32")).with("b", small("1.32"));
        fleet.write("fleet.yaml", "waves: [{name: all, clusters: [{sandbox: a}, {sandbox: b, config: b.yaml}]}]");
        fleet.expect(0, "upshift fleet plan fleet.yaml --to 1.35 --save camp");
        fleet.expect(5, APPLY);

        assertThat(fleet.expect(5, APPLY).output())
                .contains("Manual steps for b")
                .containsIgnoringWhitespaces("It is ahead of b");
        assertThat(fleet.versions()).isEqualTo("a 1.33, b 1.33");
    }

    @Test
    void aClusterThatCannotBeReadIsNeverAhead() {
        oneWave();
        fleet.expect(5, APPLY);
        fleet.unreachable.add("b");

        assertThat(fleet.expect(2, APPLY).output()).contains("b could not be read");
        assertThat(fleet.versions()).isEqualTo("a 1.33, b 1.33");
    }

    @Test
    void aLaterWaveThatCannotBeReadIsUnknownAndHoldsNothingBack() {
        fleet.with("a", small("1.32")).with("b", small("1.32")).plan("1.34", "lockstep", "1h", "a", "b");
        fleet.unreachable.add("b");

        assertThat(fleet.expect(5, APPLY).output()).containsPattern("b +unknown");
        assertThat(fleet.versions()).isEqualTo("a 1.33, b 1.32");
    }

    @Test
    void aDeletedLeaseHidesNoLead() {
        oneWave();
        fleet.expect(5, APPLY);
        fleet.run(APPLY, "b", new Mishap(Mishap.Kind.KILL, 0, fleet.sandbox("b")));
        assertThat(fleet.versions()).isEqualTo("a 1.34, b 1.33");
        fleet.sandbox("a").fleet().deleteLease();

        fleet.expect(5, APPLY);
        assertThat(fleet.versions()).isEqualTo("a 1.34, b 1.34");
        fleet.expect(0, APPLY);
    }

    @Test
    void aStageThatHasChangedNothingWaitsForTheWaveBefore() {
        fleet.with("a", small("1.32")).with("b", small("1.32")).plan("1.33", "lockstep", "1h", "a", "b");
        fleet.expect(5, APPLY);
        fleet.endSoak("wave1");
        fleet.run(APPLY, "b", new Mishap(Mishap.Kind.KILL, 1, fleet.sandbox("b")));
        fleet.delete("camp/wave1.soak.json");

        assertThat(fleet.expect(5, APPLY).output()).contains("soaks until").containsPattern("b +not-started");
        assertThat(fleet.versions()).isEqualTo("a 1.33, b 1.32");
    }

    @ParameterizedTest
    @ValueSource(strings = {"unhealthy", "lost soak", "damaged soak", "unreachable", "lost plan", "deleted Lease"})
    void nothingThatHoldsNewWorkBackKeepsAClusterDown(String obstacle) {
        productionDown();
        switch (obstacle) {
            case "unhealthy" ->
                fleet.sandbox("staging").fleet().setCrashing(ObjectRef.of("Deployment", "shop", "web"), true);
            case "damaged soak" -> fleet.write("camp/wave1.soak.json", "{");
            case "unreachable" -> fleet.unreachable.add("staging");
            case "lost plan" -> fleet.delete("camp/staging.plan.json");
            default -> fleet.delete("camp/wave1.soak.json");
        }
        if (obstacle.equals("deleted Lease")) {
            fleet.sandbox("a").fleet().deleteLease();
        }

        assertThat(fleet.run(APPLY).changes()).isEmpty();
        assertThat(fleet.versions()).isEqualTo("staging 1.33, a 1.33, b 1.33");
        fleet.clusters.get("a").requireServing();
    }

    @Test
    void oneFailedResumptionHoldsBackNoOther() {
        productionDown();

        Ending ending = fleet.run(APPLY, "a", new Mishap(Mishap.Kind.REFUSAL, 0, fleet.sandbox("a")));
        assertThat(ending.exit()).isEqualTo(1);
        assertThat(ending.changes()).isNotEmpty().allMatch(change -> change.startsWith("a: "));
        assertThat(fleet.versions()).isEqualTo("staging 1.33, a 1.32, b 1.33");
    }

    @Test
    void everyReportSaysWhatIsDown() {
        productionDown();

        Ending dryRun = fleet.expect(0, "upshift fleet apply camp --dry-run");
        assertThat(dryRun.output()).containsPattern("a +paused, DOWN").doesNotContain("not-started");
        assertThat(fleet.expect(0, "upshift fleet apply camp --dry-run --abandon -o json")
                        .changes())
                .isEqualTo(dryRun.changes());
        assertThat(fleet.expect(2, "upshift fleet apply camp").changes()).isEqualTo(dryRun.changes());
        assertThat(fleet.expect(0, "upshift fleet status fleet.yaml").output())
                .contains("1.32, DOWN", "upshift apply --abandon --sandbox " + folder.resolve("b"));
        assertThat(fleet.expect(0, "upshift fleet status fleet.yaml -o html").output())
                .contains("Still down or changed");
    }

    @Test
    void thePrintedCommandRestoresEveryClusterWithoutItsPlan() {
        productionDown();
        fleet.delete("camp/a.plan.json");
        fleet.write("camp/b.plan.json", "{");
        fleet.unreachable.add("staging");

        Ending refused = fleet.expect(2, APPLY);
        assertThat(refused.restore().orElseThrow())
                .endsWith("camp --abandon --yes --poll-interval 2m --lock-duration 6m");
        assertThat(fleet.expect(2, refused.restore().orElseThrow()).changes()).isEmpty();
        fleet.clusters.values().forEach(WatchedCluster::requireServing);
    }

    @Test
    void anOutageThatWasTakenBackWaitsForItsTurn() {
        productionDown();
        fleet.expect(5, APPLY + " --deadline 1m");
        fleet.clusters.values().forEach(WatchedCluster::requireServing);
        fleet.delete("camp/wave1.soak.json");

        assertThat(fleet.expect(5, APPLY).output()).contains("soaks until");
        assertThat(fleet.versions()).isEqualTo("staging 1.33, a 1.32, b 1.32");
    }

    @Test
    void anAbandonedStageWaitsForItsTurn() {
        productionDown();
        fleet.expect(5, APPLY + " --until offline/1.33/control-plane");
        fleet.expect(0, APPLY + " --abandon");
        fleet.delete("camp/wave1.soak.json");

        assertThat(fleet.expect(5, APPLY).output()).contains("soaks until").containsPattern("a +paused");
    }

    @ParameterizedTest(name = "the campaign's own plan is lost: {0}")
    @ValueSource(booleans = {false, true})
    void aColleaguesPlanIsGivenUpOnlyWithSupersede(boolean lost) {
        oneWave();
        fleet.clusters.get("b").monitor.allow(true, false);
        fleet.expect(0, "upshift plan upgrade --to 1.33 --strategy offline --sandbox b --save other.json");
        fleet.expect(5, "upshift apply other.json --yes --until offline/down/general");
        if (lost) {
            fleet.delete("camp/b.plan.json");
        }

        Ending refused = fleet.expect(3, APPLY + " --abandon");
        assertThat(refused.down()).isTrue();
        assertThat(refused.restore().orElseThrow()).contains("--supersede");
        fleet.expect(0, refused.restore().orElseThrow());
        fleet.clusters.get("b").requireServing();
    }

    @Test
    void supersedingAColleaguesPlanDoesNotKeepALostPlansClusterDown() {
        productionDown();
        fleet.delete("camp/a.plan.json");

        assertThat(fleet.expect(0, APPLY + " --abandon --supersede 0123456789ab")
                        .changes())
                .isEmpty();
        fleet.clusters.values().forEach(WatchedCluster::requireServing);
    }

    @Test
    void aDeadlineCoversAllStagesAndTheCommandToGoOnRepeatsTheOtherFlags() {
        fleet.with(
                        "a",
                        Sandbox.of(ClusterSpec.cluster("shop", "1.32")
                                .with(GroupSpec.named("general").nodes(1))))
                .plan("1.36", "lockstep", "0s", "a");

        String goOn = fleet.expect(5, APPLY + " --all-stages --parallel 2 --deadline 1h")
                .goOn()
                .orElseThrow();
        assertThat(goOn).contains("--all-stages", "--parallel 2", "--yes").doesNotContain("--deadline");
        fleet.expect(0, goOn);
    }
}
