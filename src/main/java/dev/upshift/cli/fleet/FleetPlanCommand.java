package dev.upshift.cli.fleet;

import static java.util.Objects.requireNonNull;

import dev.upshift.app.fleet.CampaignFolder;
import dev.upshift.app.fleet.FleetPlanning;
import dev.upshift.app.fleet.Members;
import dev.upshift.cli.support.GoalOptions;
import dev.upshift.cli.support.Subcommand;
import dev.upshift.model.ExitCode;
import dev.upshift.model.Problem;
import dev.upshift.model.Reason;
import dev.upshift.model.fleet.Campaign;
import dev.upshift.report.FleetReports;
import dev.upshift.report.commands.ShellCommand;
import dev.upshift.report.layout.Page;
import dev.upshift.report.layout.TextStyle;
import dev.upshift.store.DocumentKind;
import dev.upshift.store.FleetFile;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "plan",
        description =
                "Write an upgrade plan for each cluster. Together, the plans are a campaign. Only reads the clusters.",
        footer = "  upshift fleet plan fleet.yaml --to 1.36 --save campaign")
final class FleetPlanCommand extends Subcommand {
    @Parameters(paramLabel = "FLEET", description = "A fleet file.")
    private Path file;

    @Mixin
    private GoalOptions goal;

    @Option(
            names = "--save",
            paramLabel = "DIR",
            required = true,
            description = "The campaign's folder. It is created if it does not exist.")
    private @Nullable Path save;

    @Override
    public ExitCode run() {
        Path folder = requireNonNull(save);
        Campaign campaign = new FleetPlanning(new Members(root().context()), goal.read(), new CampaignFolder(folder))
                .plan(FleetFile.read(file));
        Collection<Campaign.Planned> plans = campaign.plans().values();
        Optional<ExitCode> refusal = plans.stream()
                .flatMap(planned -> Stream.ofNullable(planned.problem()))
                .map(FleetPlanCommand::exitCodeOf)
                .min(Comparator.naturalOrder());
        String command = "upshift fleet apply " + ShellCommand.quote(folder.toString());
        Function<TextStyle, Page> next = style -> refusal.isPresent()
                ? new Page(style).text("The campaign cannot be applied until every cluster has a plan.", style::bad)
                : new Page(style).code("Apply it:", 0, List.of(command));
        String digest = CampaignFolder.digestOf(campaign);
        print(
                DocumentKind.CAMPAIGN,
                campaign,
                style -> FleetReports.text(campaign, digest, style) + "\n" + next.apply(style));
        return refusal.orElse(
                plans.stream().allMatch(planned -> planned.unread() == 0) ? ExitCode.OK : ExitCode.UNREAD);
    }

    /** An unreachable cluster is reported as "could not be read", not as an error in the input. */
    private static ExitCode exitCodeOf(Problem problem) {
        boolean ofTheInput = Set.of(
                        Reason.BAD_TARGET_VERSION,
                        Reason.BAD_SETTINGS,
                        Reason.BAD_USAGE,
                        Reason.NO_PROGRAM,
                        Reason.BAD_CHART)
                .contains(problem.reason());
        return ofTheInput || problem.reason().exitCode() == ExitCode.BLOCKED
                ? problem.reason().exitCode()
                : ExitCode.UNREAD;
    }
}
