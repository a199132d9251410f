package dev.upshift.proof.sweep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.upshift.plan.Plan;
import dev.upshift.port.Ports;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.proof.monitor.KillSwitch;
import dev.upshift.run.Outcome;
import dev.upshift.sandbox.Sandbox;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;

/** Kills a run before and after each of its changes in turn, the lock's renewals among them, and resumes elsewhere. */
record CrashSweep(Path folder) {
    /** Gives the calls that runs were killed at. */
    Set<String> of(Supplier<Sandbox> cluster, Function<Ports, Plan> planner) {
        Trial undisturbed = new Trial(cluster.get(), List.of(), planner, folder.resolve("undisturbed"));
        KillSwitch counter = KillSwitch.never();
        assertThat(undisturbed.applyAll(counter).kind()).isEqualTo(Outcome.Kind.FINISHED);
        List<Object> expected = undisturbed.endState();
        Set<String> killedAt = new TreeSet<>();
        for (int moment = 0; moment < counter.momentsPassed(); moment++) {
            Trial trial = new Trial(
                    cluster.get(), List.of(), ports -> undisturbed.saved().plan(), folder.resolve("at-" + moment));
            KillSwitch kill = new KillSwitch(moment);
            assertThatThrownBy(() -> trial.applyAll(kill)).isInstanceOf(KillSwitch.Killed.class);
            String where = kill.killedAt().orElseThrow();

            assertThat(trial.applyAll().kind()).as(where).isEqualTo(Outcome.Kind.FINISHED);
            assertThat(trial.monitor.breachesAtRest()).as(where).isEmpty();
            assertThat(trial.endState()).as(where).isEqualTo(expected);
            killedAt.add(where.replaceAll("(?s)^\\w+ (\\w+).*", "$1"));
        }
        return killedAt;
    }
}
