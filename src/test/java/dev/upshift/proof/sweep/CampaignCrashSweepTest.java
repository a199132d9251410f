package dev.upshift.proof.sweep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.upshift.app.Connection;
import dev.upshift.app.fleet.CampaignFolder;
import dev.upshift.app.fleet.CampaignRunner;
import dev.upshift.app.fleet.FleetRunContext;
import dev.upshift.app.fleet.Members;
import dev.upshift.catalog.Catalog;
import dev.upshift.cli.Shell;
import dev.upshift.model.DefaultAddon;
import dev.upshift.model.ExitCode;
import dev.upshift.model.fleet.Fleet;
import dev.upshift.model.fleet.FleetRun;
import dev.upshift.model.settings.Settings;
import dev.upshift.plan.Plan;
import dev.upshift.plan.PlanFile;
import dev.upshift.port.Ports;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.proof.monitor.Interceptor;
import dev.upshift.proof.monitor.KillSwitch;
import dev.upshift.run.RunOptions;
import dev.upshift.run.journal.RunEvent;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.SandboxDirectory;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.Quirks;
import dev.upshift.sandbox.spec.Timings;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A campaign of three waves, killed before and after each change that it makes to any cluster. */
@Tag("slow")
class CampaignCrashSweepTest {
    private static final List<String> WAVES = List.of("dev", "staging", "prod");
    private static final Duration SOAK = Duration.ofHours(1);

    @TempDir
    private Path folder;

    /** The fleet's sandboxes in memory, each under a monitor. */
    private static final class Estate implements FleetRunContext {
        private final Map<String, Trial> clusters = new LinkedHashMap<>();
        private Interceptor interceptor = Interceptor.Call::proceed;
        private Instant now = Instant.EPOCH;
        private int runs;

        @Override
        public Connection connect(Fleet.Member member, Connection.Intent intent, Catalog catalog) {
            Trial trial = clusters.get(member.name());
            Ports ports = intent == Connection.Intent.READ
                    ? trial.sandbox.ports()
                    : interceptor.around(trial.monitor.newRun());
            return new Connection(member.target(), ports, () -> {});
        }

        @Override
        public RunOptions optionsAt(Connection connection) {
            return RunOptions.of(RunOptions.Extent.ALL_STAGES, "run-" + runs);
        }

        @Override
        public void tell(Fleet.Member member, RunEvent event) {
            List<String> earlier = WAVES.subList(0, WAVES.indexOf(member.name()));
            assertThat(earlier)
                    .allMatch(name -> clusters.get(name).note().plan().isFinished());
            assertThat(now).isAfterOrEqualTo(Instant.EPOCH.plus(SOAK.multipliedBy(earlier.size())));
        }

        @Override
        public boolean isStopped() {
            return false;
        }

        @Override
        public Instant now() {
            return now;
        }

        void applyToTheEnd(CampaignFolder campaign) {
            FleetRun run;
            do {
                runs++;
                run = new CampaignRunner(
                                campaign, campaign.read(), new Members(Trial.context(Settings.DEFAULTS)), this, 1)
                        .apply();
                now = Objects.requireNonNullElse(run.soakEnds(), now);
            } while (run.soakEnds() != null);
            assertThat(run.exitCode()).as(run::toString).isEqualTo(ExitCode.OK);
        }

        List<Object> endState() {
            clusters.values()
                    .forEach(trial -> assertThat(trial.monitor.breachesAtRest()).isEmpty());
            return clusters.values().stream().<Object>map(Trial::endState).toList();
        }
    }

    @Test
    void itEndsAlikeAndNoWaveStartsEarly() {
        ClusterSpec spec = ClusterSpec.cluster("shop", "1.32")
                .with(GroupSpec.named("general").nodes(1))
                .without(DefaultAddon.COREDNS)
                .without(DefaultAddon.VPC_CNI)
                .without(DefaultAddon.KUBE_PROXY)
                .quirks(Quirks.NONE)
                .timings(Timings.BRISK);
        Shell shell = new Shell(folder);
        WAVES.forEach(name -> SandboxDirectory.create(folder.resolve(name), Sandbox.of(spec)));
        shell.write(
                "fleet.yaml",
                WAVES.stream()
                        .map(name -> "- {name: %s, soak: 1h, clusters: [{sandbox: %s}]}\n".formatted(name, name))
                        .collect(Collectors.joining("", "waves:\n", "")));
        shell.run("fleet plan fleet.yaml --to 1.33 --save campaign").expect(0);
        CampaignFolder campaign = new CampaignFolder(folder.resolve("campaign"));

        KillSwitch counter = KillSwitch.never();
        Estate undisturbed = estate(counter);
        undisturbed.applyToTheEnd(campaign);

        assertThat(counter.momentsPassed()).isGreaterThanOrEqualTo(4 * WAVES.size());
        for (int moment = 0; moment < counter.momentsPassed(); moment++) {
            Estate estate = estate(new KillSwitch(moment));
            assertThatThrownBy(() -> estate.applyToTheEnd(campaign)).hasCauseInstanceOf(KillSwitch.Killed.class);
            estate.interceptor = Interceptor.Call::proceed;
            estate.applyToTheEnd(campaign);
            assertThat(estate.endState()).as("killed at moment %d", moment).isEqualTo(undisturbed.endState());
        }
    }

    private Estate estate(Interceptor interceptor) {
        Estate estate = new Estate();
        estate.interceptor = interceptor;
        for (String name : WAVES) {
            folder.resolve("campaign/" + name + ".soak.json").toFile().delete();
            Plan plan = PlanFile.read(folder.resolve("campaign/" + name + ".plan.json"))
                    .plan();
            estate.clusters.put(
                    name, new Trial(SandboxDirectory.read(folder.resolve(name)), List.of(), ports -> plan, folder));
        }
        return estate;
    }
}
