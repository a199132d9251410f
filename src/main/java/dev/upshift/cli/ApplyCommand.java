package dev.upshift.cli;

import dev.upshift.app.Applying;
import dev.upshift.app.Connection;
import dev.upshift.app.Premises;
import dev.upshift.model.ExitCode;
import dev.upshift.model.Findings;
import dev.upshift.plan.Plan;
import dev.upshift.plan.PlanFile;
import dev.upshift.plan.SavedPlan;
import dev.upshift.report.PlanText;
import dev.upshift.report.Progress;
import dev.upshift.report.RunText;
import dev.upshift.report.ShellCommand;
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
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "apply",
        description = "Carry out a plan's next stage, or resume it after a pause, a failure or a crash.",
        footer = "  upshift apply plan.json --deadline 04:30")
final class ApplyCommand extends Subcommand {
    @Parameters(paramLabel = "PLAN", description = "A saved plan. It names its own cluster.")
    private Path file;

    @Mixin
    private ApprovalOptions approval;

    @Mixin
    private ExtentOptions extent;

    @Mixin
    private KubeOptions kube;

    @Override
    ExitCode run() {
        SavedPlan saved = PlanFile.read(file);
        approval.requireExpected(file, "plan", saved.digest());
        boolean dryRun = approval.isDryRun();
        Premises premises = root().premises();
        if (approval.mustAsk()) {
            requireSomeoneToAsk();
        }
        Connection.Intent intent = dryRun ? Connection.Intent.READ : Connection.Intent.CHANGE;
        List<Event> handoffs = new ArrayList<>();
        Outcome outcome;
        try (Connection connection = Connection.to(saved.plan().target(), kube.route(), intent, premises.catalog());
                Applying applying = new Applying(premises, saved, file, connection, optionsFor(connection))) {
            Preview preview = applying.preview(dryRun);
            if (dryRun) {
                return report(saved.plan(), preview);
            }
            if (approval.mustAsk() && (!preview.steps().isEmpty() || extent.abandons())) {
                ask(saved, preview);
            }
            outcome = apply(applying, connection, handoffs);
        }
        if (!wantsJson()) {
            String resume = "upshift apply " + ShellCommand.quote(file.toString()) + kube.asTyped();
            print(style -> RunText.outcome(outcome, handoffs, resume, style));
        }
        return outcome.exitCode();
    }

    private RunOptions optionsFor(Connection connection) {
        return extent.toOptions(connection.ports().clock().now().atZone(ZoneId.systemDefault()));
    }

    private Outcome apply(Applying applying, Connection connection, List<Event> handoffs) {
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

    private void ask(SavedPlan saved, Preview preview) {
        say(style -> PlanText.summary(saved, style) + "\n" + RunText.preview(saved.plan(), preview, style));
        String cluster = saved.plan().origin().clusterName();
        requireConsent(
                extent.abandons() ? "Give up this plan on " + cluster + "?" : "Change " + cluster + " like this?");
    }
}
