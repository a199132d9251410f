package dev.upshift.proof.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.plan.Plan;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.proof.monitor.Interceptor;
import dev.upshift.proof.monitor.KillSwitch;
import dev.upshift.run.Outcome;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.Quirks;
import dev.upshift.sandbox.spec.Timing;
import dev.upshift.sandbox.spec.Timings;
import dev.upshift.sandbox.spec.WorkingNodes;
import dev.upshift.sandbox.spec.WorkloadSpec;
import dev.upshift.store.SettingsFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Kills a run at each moment of an upgrade in which a health check is first unknown and then bad, and an application breaks on the
 * first new nodes. No kill may let the run slip past one of the three stops.
 */
@Tag("slow")
class HealthCrashSweepTest {
    private static final ObjectRef WEB = ObjectRef.of("Deployment", "shop", "web");
    private static final KubeVersion FROM = KubeVersion.parse("1.35");
    private static final String CHECK = "shop.example";
    private static final int MOST_RUNS = 6;

    private static final String SETTINGS = """
            timeouts: {gate: 30s}
            healthUrls: ["https://shop.example/"]
            health: {quietPolls: 2}
            """;

    private final ClusterSpec shop = ClusterSpec.cluster("shop", FROM.toString())
            .quirks(Quirks.NONE)
            .timings(Timings.BRISK.with(Timing.RETRY, Duration.ofSeconds(2)))
            .with(GroupSpec.named("first").zones(1).nodes(1))
            .with(GroupSpec.named("second").zones(1).nodes(1))
            .with(WorkloadSpec.deployment("shop", "web").onNodegroup("first"));

    @TempDir
    private Path folder;

    @Test
    void everyStopHoldsWhereverTheRunIsKilled() throws IOException {
        Files.writeString(folder.resolve(SettingsFile.NAME), SETTINGS);
        Plan plan = Trial.plan(Sandbox.of(shop).ports(), "1.36", SettingsFile.load(null, folder));
        Trial undisturbed = new Trial(shop, List.of(), ports -> plan, folder);
        KillSwitch counter = KillSwitch.never();
        List<String> stops = play(undisturbed, counter);
        assertThat(stops)
                .containsExactly(
                        "paused with [1.35, 1.35]",
                        "[health-url] with [1.35, 1.35]",
                        "[workload-unhealthy] with [1.36, 1.35]");

        for (int moment = 0; moment < counter.momentsPassed(); moment++) {
            Trial trial = new Trial(shop, List.of(), ports -> plan, folder);
            KillSwitch kill = new KillSwitch(moment);

            List<String> stopsAfterKill = play(trial, kill);

            String where = kill.killedAt().orElseThrow();
            assertThat(stopsAfterKill).as(where).isEqualTo(stops);
            assertThat(trial.monitor.breachesAtRest()).as(where).isEmpty();
            assertThat(trial.endState()).as(where).isEqualTo(undisturbed.endState());
        }
    }

    /** Applies until the plan is finished, and fixes one cause after each stop. Gives the stops, with the node groups' versions. */
    private static List<String> play(Trial trial, KillSwitch kill) {
        trial.sandbox.fleet().setWorkingNodes(WEB, new WorkingNodes(FROM, List.of()));
        List<String> stops = new ArrayList<>();
        for (int run = 0; run < MOST_RUNS; run++) {
            Interceptor killer = kill.killedAt().isEmpty() ? kill : Interceptor.Call::proceed;
            String cause;
            try {
                Outcome outcome = trial.applyAll(call -> {
                    if (call.name().equals("updateClusterVersion")) {
                        return loseCheck(trial, killer, call);
                    }
                    return killer.intercept(call);
                });
                if (outcome.kind() == Outcome.Kind.FINISHED) {
                    return stops;
                }
                cause = "paused";
            } catch (KillSwitch.Killed killed) {
                continue;
            } catch (UpshiftException stop) {
                cause = stop.problem().findings().stream()
                        .map(finding -> finding.rule().text())
                        .toList()
                        .toString();
            }
            stops.add(cause + " with "
                    + trial.world.groups().stream().map(Nodegroup::version).toList());
            fixOneCause(trial);
        }
        throw new AssertionError("The plan does not finish: " + stops);
    }

    /** The check stops answering once EKS has accepted the control plane's update, even if the run dies at that instant. */
    private static @Nullable Object loseCheck(Trial trial, Interceptor killer, Interceptor.Call call) {
        try {
            return killer.intercept(call);
        } finally {
            if (trial.world.isUpdating(UpdateSubject.CLUSTER)) {
                trial.probes.unreachable.add(CHECK);
            }
        }
    }

    private static void fixOneCause(Trial trial) {
        if (trial.probes.unreachable.remove(CHECK)) {
            trial.probes.failing.add(CHECK);
        } else if (!trial.probes.failing.remove(CHECK)) {
            trial.sandbox.fleet().setWorkingNodes(WEB, null);
        }
    }
}
