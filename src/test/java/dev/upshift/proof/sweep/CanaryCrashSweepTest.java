package dev.upshift.proof.sweep;

import static dev.upshift.proof.canary.UndoScene.GROUP;
import static dev.upshift.proof.canary.UndoScene.applyUntil;
import static dev.upshift.proof.canary.UndoScene.crashOnNewNodes;
import static dev.upshift.proof.canary.UndoScene.emptyCluster;
import static dev.upshift.proof.canary.UndoScene.requireUndone;
import static dev.upshift.proof.canary.UndoScene.requireUpgraded;
import static dev.upshift.proof.canary.UndoScene.trial;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.upshift.model.ObjectKind;
import dev.upshift.plan.Plan;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.proof.monitor.Interceptor;
import dev.upshift.proof.monitor.KillSwitch;
import dev.upshift.proof.window.Ending;
import dev.upshift.proof.window.UserValues;
import dev.upshift.proof.window.WatchedCluster;
import dev.upshift.run.Outcome;
import dev.upshift.run.RunOptions;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.BudgetSpec;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.Quirks;
import dev.upshift.sandbox.spec.Timing;
import dev.upshift.sandbox.spec.Timings;
import dev.upshift.sandbox.spec.WorkloadSpec;
import dev.upshift.store.SettingsFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Kills a run at each moment of a canary that is promoted, and of one that is undone. It is then resumed, and on a copy abandoned. */
@Tag("slow")
class CanaryCrashSweepTest {

    private static final String SETTINGS = "timeouts: {gate: 1m}\nhealth: {soak: 10s, quietPolls: 1}";

    private final ClusterSpec spec = emptyCluster()
            .zones(1)
            .quirks(Quirks.NONE)
            .timings(Timings.BRISK.with(Timing.RETRY, Duration.ofSeconds(2)))
            .with(GroupSpec.named(GROUP))
            .with(WorkloadSpec.deployment("shop", "web"))
            .with(BudgetSpec.named("shop", "web"))
            .with(WorkloadSpec.deployment("shop", "solo").replicas(1).pace("1", "0"));

    @TempDir
    private Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"nothing", "web", "solo"})
    void noKillChangesTheEndOrLeavesAnythingBehind(String broken) throws IOException {
        boolean breaks = !broken.equals("nothing");
        Files.writeString(folder.resolve(SettingsFile.NAME), SETTINGS);
        Trial undisturbed = trial(Sandbox.of(spec), "1", SettingsFile.load(null, folder), folder);
        Plan plan = undisturbed.saved().plan();
        if (breaks) {
            crashOnNewNodes(undisturbed, ObjectKind.DEPLOYMENT.named("shop", broken));
        }
        applyUntil(undisturbed, "/control-plane");
        Sandbox.State start = undisturbed.sandbox.save();
        UserValues values = new UserValues(undisturbed.sandbox);
        Trial expected = trialOn(start, plan);
        KillSwitch counter = KillSwitch.never();
        Set<Integer> repeats = new HashSet<>();
        end(expected, breaks, notingRepeats(counter, repeats));
        Set<String> killedAt = new TreeSet<>();

        for (int moment = 0; moment < counter.momentsPassed(); moment++) {
            if (repeats.contains(moment)) {
                continue;
            }
            Trial trial = trialOn(start, plan);
            KillSwitch kill = new KillSwitch(moment);
            assertThatThrownBy(() -> trial.applyAll(kill)).isInstanceOf(KillSwitch.Killed.class);
            String where = kill.killedAt().orElseThrow();
            killedAt.add(where.replaceAll("(?s)^\\w+ (\\w+).*", "$1"));
            boolean hasReported = breaks && moment == counter.momentsPassed() - 1;
            try {
                if (!where.contains(" replace[")) {
                    abandon(trial.sandbox.save(), plan, true, values);
                    abandon(trial.sandbox.save(), plan, false, values);
                }
                if (!hasReported) {
                    end(trial, breaks, Interceptor.Call::proceed);
                }
                assertThat(trial.endState()).isEqualTo(expected.endState());
            } catch (AssertionError | RuntimeException failure) {
                throw new AssertionError(
                        "Killed at moment " + moment + ", " + where.split("\\[", 2)[0] + ": " + failure.getMessage(),
                        failure);
            }
        }

        assertThat(killedAt)
                .contains(
                        "setCanaryMark",
                        "setRolloutStrategy",
                        "createNodegroup",
                        "cordon",
                        "setTaint",
                        "evict",
                        "uncordon",
                        "deleteNodegroup",
                        breaks ? "deletePods" : "updateNodegroupVersion");
        // The single replica moves last, by a restart, so it stays where it is if web has failed.
        assertThat(killedAt.contains("restart")).isEqualTo(!broken.equals("web"));
    }

    /** Notes the renewals of the lock at which no time has passed since the moment before, so that a kill finds the same state. */
    private static Interceptor notingRepeats(KillSwitch counter, Set<Integer> repeats) {
        AtomicBoolean hasSlept = new AtomicBoolean();
        return call -> {
            if (call.name().equals("sleep")) {
                hasSlept.set(true);
            } else if (call.isChange() && !hasSlept.getAndSet(false) && KillSwitch.onlyRenewsTheLock(call)) {
                repeats.add(counter.momentsPassed());
            }
            return counter.intercept(call);
        };
    }

    private static void end(Trial trial, boolean breaks, Interceptor interceptor) {
        if (breaks) {
            requireUndone(trial, interceptor);
        } else {
            requireUpgraded(trial, interceptor);
        }
    }

    private void abandon(Sandbox.State killed, Plan plan, boolean withThePlan, UserValues values) {
        Trial copy = trialOn(killed, plan);
        copy.monitor.startOver();
        if (withThePlan) {
            assertThat(copy.apply(copy.options(RunOptions.Extent.ABANDON)).kind())
                    .isEqualTo(Outcome.Kind.ABANDONED);
        } else {
            Path box = folder.resolve("box");
            WatchedCluster cluster = new WatchedCluster(copy.sandbox, values, folder, box, new ArrayList<>());
            cluster.monitor.allowDrains();
            cluster.monitor.startOver();
            Ending ending = cluster.run("upshift apply --abandon --yes --sandbox " + box);
            assertThat(ending.exit()).as(ending.output()).isZero();
            assertThat(cluster.monitor.breaches()).isEmpty();
        }
        assertThat(copy.monitor.breaches()).isEmpty();
        assertThat(values.differences(copy.sandbox)).isEmpty();
        assertThat(copy.note().brackets()).isEmpty();
    }

    private Trial trialOn(Sandbox.State state, Plan plan) {
        return new Trial(Sandbox.of(state), List.of(), ports -> plan, folder);
    }
}
