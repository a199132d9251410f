package dev.upshift.cli.apply;

import dev.upshift.app.ApplyService;
import dev.upshift.app.CommandContext;
import dev.upshift.app.Connection;
import dev.upshift.app.notify.ApplyAnnouncer;
import dev.upshift.cli.support.ApprovalOptions;
import dev.upshift.cli.support.ExtentOptions;
import dev.upshift.cli.support.Notifying;
import dev.upshift.cli.support.Subcommand;
import dev.upshift.cli.support.TargetOptions;
import dev.upshift.cli.support.Terminal;
import dev.upshift.model.ExitCode;
import dev.upshift.model.Findings;
import dev.upshift.model.Target;
import dev.upshift.model.UpshiftException;
import dev.upshift.plan.Plan;
import dev.upshift.plan.PlanFile;
import dev.upshift.plan.SavedPlan;
import dev.upshift.report.commands.ShellCommand;
import dev.upshift.report.plan.PlanText;
import dev.upshift.report.plan.Progress;
import dev.upshift.report.plan.RunText;
import dev.upshift.run.Outcome;
import dev.upshift.run.Preview;
import dev.upshift.run.RunOptions;
import dev.upshift.run.journal.RunEvent;
import dev.upshift.store.DocumentKind;
import dev.upshift.store.Documents;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "apply",
        description = "Run a plan's next stage, or resume it after a pause, a failure or a crash.",
        footer = "  upshift apply plan.json --deadline 04:30")
public final class ApplyCommand extends Subcommand {
    @Parameters(
            paramLabel = "PLAN",
            arity = "0..1",
            description =
                    "A saved plan file, which names its cluster. With --abandon, you can give --cluster or --sandbox instead.")
    private @Nullable Path file;

    @Mixin
    private ApprovalOptions approval;

    @Mixin
    private ExtentOptions extent;

    @Mixin
    private TargetOptions target;

    @Override
    public ExitCode run() {
        requirePlanOrTarget();
        Notifying notifying = new Notifying(this, approval);
        ApplyAnnouncer announcer = new ApplyAnnouncer(notifying.notifier(), file == null ? null : resumeCommand());
        return notifying.around(
                announcer, () -> file == null ? abandon(notifying, announcer) : applyFile(file, notifying, announcer));
    }

    private ExitCode abandon(Notifying notifying, ApplyAnnouncer announcer) {
        announcer.about(target.clusterName(), target.isSandbox());
        CommandContext context = notifying.context();
        announcer.use(context.settings().run());
        requireWayToConfirm();
        try (Connection connection = target.connect(intent());
                ApplyService applying = ApplyService.abandoning(
                        context, connection, optionsFor(connection), restoreCommand(connection.target(), target))) {
            announcer.about(applying.plan());
            return run(applying, connection, null, notifying, announcer);
        }
    }

    private ExitCode applyFile(Path planFile, Notifying notifying, ApplyAnnouncer announcer) {
        SavedPlan saved = PlanFile.read(planFile);
        announcer.about(saved);
        // Before the plan's settings are used, because the hooks of a plan that was not reviewed must not run.
        approval.requireExpected(planFile, "plan", saved.digest());
        CommandContext context;
        try {
            context = notifying.context();
        } catch (UpshiftException e) {
            announcer.use(saved.plan().settings());
            throw e;
        }
        announcer.use(context.runSettingsFor(saved.plan()));
        requireWayToConfirm();
        try (Connection connection = Connection.to(saved.plan().target(), target.route(), intent(), context.catalog());
                ApplyService applying = new ApplyService(
                        context,
                        saved,
                        planFile,
                        connection,
                        optionsFor(connection),
                        restoreCommand(connection.target(), target))) {
            try {
                return run(applying, connection, saved, notifying, announcer);
            } catch (UpshiftException e) {
                Target cluster = connection.target();
                throw new WaysOut(planFile, cluster, target.route().flags(), repeatedFlags(), resumeCommand())
                        .addTo(
                                e,
                                () -> context.today(
                                        cluster, connection.ports().clock().now()));
            }
        }
    }

    private Connection.Intent intent() {
        return approval.isDryRun() ? Connection.Intent.READ : Connection.Intent.CHANGE;
    }

    private String resumeCommand() {
        List<String> words = new ArrayList<>(List.of("upshift", "apply", String.valueOf(file)));
        words.addAll(target.route().flags());
        words.addAll(repeatedFlags().toResume());
        return ShellCommand.line(words);
    }

    private void requirePlanOrTarget() {
        if (file != null && target.isGiven()) {
            throw UpshiftException.usage(
                    "A plan names its own cluster, so you cannot also give a cluster.",
                    "Leave out the plan or the flags that name a cluster.");
        }
        if (file == null && approval.expectsDigest()) {
            throw UpshiftException.usage(
                    "--expect-digest needs a plan's file.",
                    "To abandon only a specific plan, name it with --supersede ID.");
        }
        if (file == null && !(extent.abandons() && target.isGiven())) {
            throw UpshiftException.usage(
                    "No plan was named.",
                    "Give a plan's file. To undo a cluster's temporary changes without one, run 'upshift apply --abandon --cluster NAME'.");
        }
    }

    private void requireWayToConfirm() {
        if (approval.mustAsk()) {
            requireTerminal();
        }
    }

    private ExitCode run(
            ApplyService applying,
            Connection connection,
            @Nullable SavedPlan saved,
            Notifying notifying,
            ApplyAnnouncer announcer) {
        String resume = saved == null ? restoreCommand(connection.target(), target) : resumeCommand();
        announcer.resumesWith(resume);
        reportAtExit(applying::leftBehind);
        Preview preview = applying.preview(approval.isDryRun(), this::say);
        if (approval.isDryRun()) {
            return report(applying.plan(), preview);
        }
        if (approval.mustAsk() && (!preview.steps().isEmpty() || extent.abandons())) {
            ask(applying.plan(), saved, preview);
        }
        notifying.confirmed();
        List<RunEvent> manualSteps = new ArrayList<>();
        Outcome outcome = apply(applying, connection, manualSteps, announcer);
        // Before the outcome is printed, so that no warning follows the lines that say what is left behind.
        announcer.ended(outcome);
        if (!wantsJson()) {
            print(style -> RunText.outcome(outcome, manualSteps, resume, style));
        }
        return outcome.exitCode();
    }

    private RunOptions optionsFor(Connection connection) {
        return extent.toOptions(connection.ports().clock().now().atZone(ZoneId.systemDefault()));
    }

    private Outcome apply(
            ApplyService applying, Connection connection, List<RunEvent> manualSteps, Consumer<RunEvent> announcer) {
        Progress.Mode mode = terminal().canDraw(Terminal.Channel.ERR) ? Progress.Mode.LIVE : Progress.Mode.LINES;
        try (Progress progress = progress(mode, ZoneId.systemDefault(), "")) {
            Consumer<RunEvent> listener = event -> {
                if (wantsJson()) {
                    print(style -> Documents.formatLine(DocumentKind.EVENT, event) + "\n");
                } else {
                    progress.accept(event);
                }
                if (event.type() == RunEvent.Type.HANDOFF) {
                    manualSteps.add(event);
                } else if (event.type() == RunEvent.Type.STEP_DONE) {
                    manualSteps.removeIf(manual -> Objects.equals(manual.step(), event.step()));
                }
            };
            return applying.apply(listener.andThen(announcer), root().signal().watch(connection::wake));
        }
    }

    private ExitCode report(Plan plan, Preview preview) {
        print(style -> wantsJson()
                ? Documents.formatLine(DocumentKind.PREVIEW, preview) + "\n"
                : RunText.preview(plan, preview, style) + "\nThis was a dry run: nothing was changed.\n");
        return new Findings(preview.findings(), List.of()).exitCode(false);
    }

    private void ask(Plan plan, @Nullable SavedPlan saved, Preview preview) {
        say(style ->
                (saved == null ? "" : PlanText.summary(saved, style) + "\n") + RunText.preview(plan, preview, style));
        String cluster = plan.origin().clusterName();
        requireConsent(
                extent.abandons()
                        ? "Undo the temporary changes on " + cluster + ", and abandon its unfinished plan?"
                        : "Change " + cluster + " like this?");
    }
}
