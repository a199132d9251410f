package dev.upshift.cli.plan;

import dev.upshift.app.CommandContext;
import dev.upshift.app.Connection;
import dev.upshift.app.PlanService;
import dev.upshift.cli.support.FailOnOption;
import dev.upshift.cli.support.Format;
import dev.upshift.cli.support.PlanFormats;
import dev.upshift.cli.support.Subcommand;
import dev.upshift.cli.support.TargetOptions;
import dev.upshift.model.ExitCode;
import dev.upshift.model.Findings;
import dev.upshift.model.release.Release;
import dev.upshift.observe.Observer;
import dev.upshift.plan.Consent;
import dev.upshift.plan.Plan;
import dev.upshift.plan.PlanFile;
import dev.upshift.plan.SavedPlan;
import dev.upshift.report.commands.ShellCommand;
import dev.upshift.report.layout.Detail;
import dev.upshift.report.layout.Page;
import dev.upshift.report.layout.TextStyle;
import dev.upshift.report.plan.PlanText;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The base of all plan commands: it reads the cluster, then saves and prints the plan. */
abstract class PlanSubcommand extends Subcommand {
    @Mixin
    private TargetOptions target;

    @Option(
            names = "--save",
            paramLabel = "PLAN",
            description = "Where to write the plan. Without it, the plan is only shown.")
    private @Nullable Path save;

    @Option(
            names = "--accept-loss",
            paramLabel = "ADDON:SETTING",
            description = "Adopt the add-on even if this setting cannot be carried over.")
    List<String> acceptedLosses = new ArrayList<>();

    @Mixin
    private FailOnOption failOn;

    /** Called before the cluster is read, so that an error in the flags is reported immediately. */
    abstract Function<PlanService, SavedPlan> planner();

    @Override
    public final Set<Format> formats() {
        return PlanFormats.ALL;
    }

    @Override
    public final ExitCode run() {
        CommandContext context = root().context();
        target.requireNotInput(save);
        SavedPlan saved = plan(context, consents());
        if (save != null) {
            PlanFile.write(save, saved);
        }
        print(style -> PlanFormats.forReview(saved, Detail.BRIEF, root())
                .orElseGet(() -> wantsJson()
                        ? PlanFile.format(saved)
                        : PlanText.summary(saved, style) + "\n"
                                + whyNothingChanges(saved.plan())
                                        .map(why -> new Page(style).text(why).toString())
                                        .orElseGet(() -> nextSteps(style))));
        return failOn.exitCodeOf(
                new Findings(saved.plan().findings(), saved.plan().unread()));
    }

    /** Each kind of consent is named after its flag, so a command only has to offer the flag. */
    private List<Consent> consents() {
        return Stream.of(Consent.Kind.values())
                .flatMap(kind -> valuesOf(kind.flag()).stream().map(name -> new Consent(kind, name)))
                .toList();
    }

    private SavedPlan plan(CommandContext context, List<Consent> consents) {
        Function<PlanService, SavedPlan> planner = planner();
        return target.read(
                snapshot -> {
                    PlanService planning = new PlanService(context, snapshot, consents);
                    return planning.unchecked(planner.apply(planning));
                },
                connection -> {
                    Observer observer =
                            prepare(connection, connection.observer().pinning(context.settings(), release()));
                    PlanService planning =
                            new PlanService(context, observer.wholeSnapshot(context.catalog()), consents);
                    return planning.checkedAgainst(connection, planner.apply(planning));
                });
    }

    /** Reads what this kind of plan needs besides a snapshot, and gives the observer that takes the snapshot. */
    Observer prepare(Connection connection, Observer observer) {
        return observer;
    }

    /** The release whose versions the plan is to end at. */
    @Nullable
    Release release() {
        return null;
    }

    /** What to say instead of the next steps, if the plan is not worth applying. */
    Optional<String> whyNothingChanges(Plan plan) {
        return Optional.empty();
    }

    private String nextSteps(TextStyle style) {
        if (save == null) {
            return new Page(style)
                    .text("The plan was not saved. Add --save FILE to be able to apply it.")
                    .toString();
        }
        String file = ShellCommand.quote(save.toString());
        int column = "Apply it: ".length();
        return new Page(style)
                .code("Read it:", column, List.of("upshift show " + file))
                .code("Try it:", column, List.of("upshift rehearse " + file))
                .code("Apply it:", column, List.of("upshift apply " + file))
                .toString();
    }
}
