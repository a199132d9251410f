package dev.upshift.cli.fleet;

import dev.upshift.app.CommandContext;
import dev.upshift.app.Connection;
import dev.upshift.app.fleet.CampaignFolder;
import dev.upshift.app.fleet.CampaignRunner;
import dev.upshift.app.fleet.FleetRunContext;
import dev.upshift.app.fleet.Members;
import dev.upshift.app.notify.FleetAnnouncer;
import dev.upshift.cli.support.ApprovalOptions;
import dev.upshift.cli.support.ExtentOptions;
import dev.upshift.cli.support.Notifying;
import dev.upshift.cli.support.Subcommand;
import dev.upshift.model.ExitCode;
import dev.upshift.model.Target;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.fleet.Campaign;
import dev.upshift.model.fleet.Fleet;
import dev.upshift.model.fleet.FleetRun;
import dev.upshift.port.Clock;
import dev.upshift.report.FleetReports;
import dev.upshift.report.commands.ShellCommand;
import dev.upshift.report.plan.Progress;
import dev.upshift.run.RunOptions;
import dev.upshift.run.journal.RunEvent;
import dev.upshift.store.DocumentKind;
import dev.upshift.store.Documents;
import dev.upshift.store.Json;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.ObjectNode;

@Command(
        name = "apply",
        description = "Run a campaign (the plans that 'fleet plan' saved) wave by wave, or resume it.",
        footer = "  upshift fleet apply campaign --all-stages --parallel 4")
final class FleetApplyCommand extends Subcommand {
    @Parameters(paramLabel = "DIR", description = "The folder that 'fleet plan' saved.")
    private Path directory;

    @Mixin
    private ApprovalOptions approval;

    @Mixin
    private ParallelOption parallel;

    @Mixin
    private ExtentOptions extent;

    @Override
    public ExitCode run() {
        Notifying notifying = new Notifying(this, approval);
        FleetAnnouncer announcer = new FleetAnnouncer(notifying.notifier(), resumeCommand(), extent.abandons());
        return notifying.around(announcer, () -> run(notifying, announcer));
    }

    private ExitCode run(Notifying notifying, FleetAnnouncer announcer) {
        CampaignFolder folder = new CampaignFolder(directory);
        Campaign campaign = extent.abandons() ? readToAbandon(folder) : folder.read();
        String digest = CampaignFolder.digestOf(campaign);
        announcer.about(campaign, digest);
        approval.requireExpected(directory, "campaign", digest);
        CommandContext context = notifying.context();
        CampaignRunner rollout = new CampaignRunner(
                folder, campaign, new Members(context), new AtTheTerminal(announcer), parallel.atOnce());
        announcer.use(rollout.settings(), context.settings().run());
        if (approval.mustAsk()) {
            ask(rollout, campaign, digest);
            notifying.confirmed();
        }
        reportAtExit(rollout::leftBehind);
        FleetRun run = applyOrAbandon(rollout);
        announcer.ended(run);
        String resume = run.exitCode() == ExitCode.OK || approval.isDryRun() ? null : resumeCommand();
        print(style -> wantsJson()
                ? Documents.formatLine(DocumentKind.FLEET_RUN, run) + "\n"
                : FleetReports.text(run, resume, style));
        return approval.isDryRun() && run.exitCode() == ExitCode.PAUSED ? ExitCode.OK : run.exitCode();
    }

    private static Campaign readToAbandon(CampaignFolder folder) {
        try {
            return folder.readAsItIs();
        } catch (UpshiftException e) {
            throw new UpshiftException(
                    e.problem().reason(),
                    e.problem().message(),
                    "If the campaign cannot be read, 'upshift fleet status FLEET --kubelets' gives the command that restores each cluster.",
                    e);
        }
    }

    private void ask(CampaignRunner rollout, Campaign campaign, String digest) {
        try {
            requireTerminal();
            say(style -> FleetReports.text(campaign, digest, style));
            requireConsent(extent.abandons() ? "Abandon this campaign?" : "Change these clusters, wave by wave?");
        } catch (UpshiftException e) {
            throw rollout.declined(e);
        }
    }

    private FleetRun applyOrAbandon(CampaignRunner rollout) {
        if (extent.abandons()) {
            return approval.isDryRun() ? rollout.previewAbandoning() : rollout.abandon();
        }
        return approval.isDryRun() ? rollout.preview() : rollout.apply();
    }

    private String resumeCommand() {
        List<String> words = new ArrayList<>(List.of("upshift", "fleet", "apply", directory.toString()));
        words.addAll(repeatedFlags().toResume());
        return ShellCommand.line(words);
    }

    private final class AtTheTerminal implements FleetRunContext {
        private final ZonedDateTime start = ZonedDateTime.now(ZoneId.systemDefault());
        private final RunOptions options = extent.toOptions(start);
        // Kept, so that a deadline such as 2h does not begin again with each stage.
        private final Map<Target, RunOptions> inSandboxes = new ConcurrentHashMap<>();
        private final Map<String, Progress> progress = new HashMap<>();
        private final Set<Connection> changing =
                Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));
        private final BooleanSupplier stopped = root().signal().watch(() -> changing.forEach(Connection::wake));

        private final FleetAnnouncer announcer;

        AtTheTerminal(FleetAnnouncer announcer) {
            this.announcer = announcer;
        }

        @Override
        public void waveDone(Fleet.Wave wave) {
            announcer.waveDone(wave);
        }

        @Override
        public RunOptions optionsAt(Connection connection) {
            changing.add(connection);
            Clock clock = connection.ports().clock();
            return connection.isSandbox()
                    ? inSandboxes.computeIfAbsent(
                            connection.target(),
                            unused -> extent.toOptions(clock.now().atZone(start.getZone())))
                    : options;
        }

        @Override
        public synchronized void tell(Fleet.Member member, RunEvent event) {
            announcer.accept(member, event);
            if (wantsJson()) {
                ObjectNode line = (ObjectNode) Json.MAPPER.readTree(Documents.formatLine(DocumentKind.EVENT, event));
                print(style -> line.put("cluster", member.name()) + "\n");
            } else {
                progress.computeIfAbsent(member.name(), name -> progress(Progress.Mode.BRIEF, start.getZone(), name))
                        .accept(event);
            }
        }

        @Override
        public boolean isStopped() {
            return stopped.getAsBoolean();
        }

        @Override
        public List<String> flagsToRestore() {
            return repeatedFlags().toRestore();
        }

        @Override
        public List<String> flagsToAbandon() {
            return repeatedFlags().toAbandon();
        }

        @Override
        public Instant now() {
            return Instant.now();
        }
    }
}
