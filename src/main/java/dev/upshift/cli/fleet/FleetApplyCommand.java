package dev.upshift.cli.fleet;

import dev.upshift.app.Connection;
import dev.upshift.app.fleet.CampaignFolder;
import dev.upshift.app.fleet.FleetRunContext;
import dev.upshift.app.fleet.Members;
import dev.upshift.app.fleet.Rollout;
import dev.upshift.cli.support.ApprovalOptions;
import dev.upshift.cli.support.ExtentOptions;
import dev.upshift.cli.support.Subcommand;
import dev.upshift.cli.support.Terminal;
import dev.upshift.model.ExitCode;
import dev.upshift.model.Target;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.fleet.Campaign;
import dev.upshift.model.fleet.Fleet;
import dev.upshift.model.fleet.FleetRun;
import dev.upshift.report.FleetReports;
import dev.upshift.report.commands.ShellCommand;
import dev.upshift.report.findings.LeftBehindText;
import dev.upshift.report.layout.Page;
import dev.upshift.report.plan.Progress;
import dev.upshift.run.RunOptions;
import dev.upshift.run.journal.Event;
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
        CampaignFolder folder = new CampaignFolder(directory);
        Campaign campaign = extent.abandons() ? readToAbandon(folder) : folder.read();
        String digest = CampaignFolder.digestOf(campaign);
        approval.requireExpected(directory, "campaign", digest);
        Rollout rollout =
                new Rollout(folder, campaign, new Members(root().context()), new AtTheTerminal(), parallel.atOnce());
        if (approval.mustAsk()) {
            ask(rollout, campaign, digest);
        }
        root().signal()
                .lastly(
                        rollout::leftBehind,
                        left -> say(style ->
                                LeftBehindText.write(new Page(style), left).toString()));
        FleetRun run = carryOut(rollout);
        String goOn = run.exitCode() == ExitCode.OK || approval.isDryRun() ? null : sameAgain();
        print(style -> wantsJson()
                ? Documents.formatLine(DocumentKind.FLEET_RUN, run) + "\n"
                : FleetReports.text(run, goOn, style));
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

    private void ask(Rollout rollout, Campaign campaign, String digest) {
        try {
            requireSomeoneToAsk();
            say(style -> FleetReports.text(campaign, digest, style));
            requireConsent(extent.abandons() ? "Abandon this campaign?" : "Change these clusters, wave by wave?");
        } catch (UpshiftException e) {
            throw rollout.declined(e);
        }
    }

    private FleetRun carryOut(Rollout rollout) {
        if (extent.abandons()) {
            return approval.isDryRun() ? rollout.previewAbandoning() : rollout.abandon();
        }
        return approval.isDryRun() ? rollout.preview() : rollout.apply();
    }

    private String sameAgain() {
        List<String> words = new ArrayList<>(List.of("upshift", "fleet", "apply", directory.toString()));
        words.addAll(repeatedFlags().toGoOn());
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

        @Override
        public RunOptions optionsAt(Connection connection) {
            changing.add(connection);
            return connection.isSandbox()
                    ? inSandboxes.computeIfAbsent(
                            connection.target(),
                            unused -> extent.toOptions(
                                    connection.ports().clock().now().atZone(start.getZone())))
                    : options;
        }

        @Override
        public synchronized void tell(Fleet.Member member, Event event) {
            if (wantsJson()) {
                ObjectNode line = (ObjectNode) Json.MAPPER.readTree(Documents.formatLine(DocumentKind.EVENT, event));
                print(style -> line.put("cluster", member.name()) + "\n");
            } else {
                progress.computeIfAbsent(
                                member.name(),
                                name -> new Progress(
                                        terminal().err(),
                                        terminal().styleOf(Terminal.Channel.ERR),
                                        Progress.Mode.BRIEF,
                                        start.getZone(),
                                        name))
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
