package dev.upshift.cli.apply;

import dev.upshift.app.ApplyService;
import dev.upshift.app.CommandContext;
import dev.upshift.app.Connection;
import dev.upshift.app.RestoreCommand;
import dev.upshift.cli.support.ApprovalOptions;
import dev.upshift.cli.support.ExtentOptions;
import dev.upshift.cli.support.Subcommand;
import dev.upshift.cli.support.TargetOptions;
import dev.upshift.cli.support.Terminal;
import dev.upshift.model.ExitCode;
import dev.upshift.model.Findings;
import dev.upshift.model.LeftBehind;
import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.plan.Plan;
import dev.upshift.plan.PlanFile;
import dev.upshift.plan.SavedPlan;
import dev.upshift.report.commands.ShellCommand;
import dev.upshift.report.findings.LeftBehindText;
import dev.upshift.report.layout.Page;
import dev.upshift.report.plan.PlanText;
import dev.upshift.report.plan.Progress;
import dev.upshift.report.plan.RunText;
import dev.upshift.run.Outcome;
import dev.upshift.run.Preview;
import dev.upshift.run.RunOptions;
import dev.upshift.run.journal.Event;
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
        Connection.Intent intent = approval.isDryRun() ? Connection.Intent.READ : Connection.Intent.CHANGE;
        if (file == null) {
            CommandContext context = context();
            try (Connection connection = target.connect(intent);
                    ApplyService applying = ApplyService.abandoning(
                            context, connection, optionsFor(connection), restoreCommand(connection))) {
                return run(applying, connection, null, restoreCommand(connection));
            }
        }
        SavedPlan saved = PlanFile.read(file);
        approval.requireExpected(file, "plan", saved.digest());
        CommandContext context = context();
        List<String> resume = new ArrayList<>(List.of("upshift", "apply", file.toString()));
        resume.addAll(target.route().flags());
        resume.addAll(repeatedFlags().toGoOn());
        try (Connection connection = Connection.to(saved.plan().target(), target.route(), intent, context.catalog());
                ApplyService applying = new ApplyService(
                        context, saved, file, connection, optionsFor(connection), restoreCommand(connection))) {
            return run(applying, connection, saved, ShellCommand.line(resume));
        }
    }

    private void requirePlanOrTarget() {
        if (file != null && target.isGiven()) {
            throw new UpshiftException(
                    Reason.BAD_USAGE,
                    "A plan names its own cluster, so you cannot also give a cluster.",
                    "Leave out the plan or the flags that name a cluster.");
        }
        if (file == null && approval.expectsDigest()) {
            throw new UpshiftException(
                    Reason.BAD_USAGE,
                    "--expect-digest needs a plan's file.",
                    "To abandon only a specific plan, name it with --supersede ID.");
        }
        if (file == null && !(extent.abandons() && target.isGiven())) {
            throw new UpshiftException(
                    Reason.BAD_USAGE,
                    "No plan was named.",
                    "Give a plan's file. To undo a cluster's temporary changes without one, run 'upshift apply --abandon --cluster NAME'.");
        }
    }

    private CommandContext context() {
        CommandContext context = root().context();
        if (approval.mustAsk()) {
            requireSomeoneToAsk();
        }
        return context;
    }

    private ExitCode run(ApplyService applying, Connection connection, @Nullable SavedPlan saved, String resume) {
        root().signal().lastly(applying::leftBehind, this::sayLeftBehind);
        Preview preview = applying.preview(approval.isDryRun());
        if (approval.isDryRun()) {
            return report(applying.plan(), preview);
        }
        if (approval.mustAsk() && (!preview.steps().isEmpty() || extent.abandons())) {
            ask(applying.plan(), saved, preview);
        }
        List<Event> handoffs = new ArrayList<>();
        Outcome outcome = apply(applying, connection, handoffs);
        if (!wantsJson()) {
            print(style -> RunText.outcome(outcome, handoffs, resume, style));
        }
        return outcome.exitCode();
    }

    private void sayLeftBehind(LeftBehind left) {
        say(style -> LeftBehindText.write(new Page(style), left).toString());
    }

    private String restoreCommand(Connection connection) {
        return RestoreCommand.of(
                connection.target(), target.route(), repeatedFlags().toRestore());
    }

    private RunOptions optionsFor(Connection connection) {
        return extent.toOptions(connection.ports().clock().now().atZone(ZoneId.systemDefault()));
    }

    private Outcome apply(ApplyService applying, Connection connection, List<Event> handoffs) {
        boolean live = terminal().canDraw(Terminal.Channel.ERR);
        try (Progress progress = new Progress(
                terminal().err(),
                terminal().styleOf(Terminal.Channel.ERR),
                live ? Progress.Mode.LIVE : Progress.Mode.LINES,
                ZoneId.systemDefault())) {
            Consumer<Event> listener = event -> {
                if (wantsJson()) {
                    print(style -> Documents.formatLine(DocumentKind.EVENT, event) + "\n");
                } else {
                    progress.accept(event);
                }
                if (event.type() == Event.Type.HANDOFF) {
                    handoffs.add(event);
                } else if (event.type() == Event.Type.STEP_DONE) {
                    handoffs.removeIf(handoff -> Objects.equals(handoff.step(), event.step()));
                }
            };
            return applying.apply(listener, root().signal().watch(connection::wake));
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
