package dev.upshift.cli.setup;

import dev.upshift.app.Demo;
import dev.upshift.cli.support.Result;
import dev.upshift.cli.support.Subcommand;
import dev.upshift.cli.support.Terminal;
import dev.upshift.model.Durations;
import dev.upshift.model.ExitCode;
import dev.upshift.model.Findings;
import dev.upshift.plan.SavedPlan;
import dev.upshift.report.StatusText;
import dev.upshift.report.findings.FindingsText;
import dev.upshift.report.layout.Detail;
import dev.upshift.report.layout.Page;
import dev.upshift.report.layout.TextStyle;
import dev.upshift.report.plan.PlanText;
import dev.upshift.report.plan.Progress;
import dev.upshift.run.Outcome;
import dev.upshift.store.DocumentKind;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Function;
import picocli.CommandLine.Command;

@Command(
        name = "demo",
        description = "Upgrade a built-in, simulated cluster from 1.32 to 1.36. Needs no account.",
        footer = "  upshift demo")
public final class DemoCommand extends Subcommand {
    private static final List<String> NEXT_STEPS = List.of(
            "# Step by step, on a sandbox of your own",
            "upshift sandbox create shop --scenario demo",
            "upshift plan upgrade --sandbox shop --to 1.36 --save plan.json",
            "upshift show plan.json",
            "upshift apply plan.json",
            "# On a real cluster. Planning only reads.",
            "upshift plan upgrade --cluster NAME --to 1.36 --save plan.json");

    @Override
    public ExitCode run() {
        try (Demo demo = new Demo(root().catalog(), root().asOf())) {
            Instant start = demo.now();
            chapter(
                    "1. The cluster: a simulated shop, on a clock that skips the waiting",
                    style -> StatusText.render(demo.status(), style));
            SavedPlan saved = demo.plan();
            chapter("2. upshift plan upgrade --to " + Demo.TARGET, style -> PlanText.summary(saved, style));
            chapter("3. upshift apply --all-stages", style -> "");
            Outcome outcome = apply(demo, saved);
            Findings findings = demo.verify(saved);
            chapter(
                    "4. upshift verify",
                    style -> FindingsText.render(findings, Detail.BRIEF, style) + "\n"
                            + StatusText.render(demo.status(), style));
            String message = outcome.message() + " That took " + Durations.roughly(Duration.between(start, demo.now()))
                    + " of simulated time.";
            print(DocumentKind.RESULT, new Result(message), style -> "\n" + ending(message, style));
            return outcome.exitCode() == ExitCode.OK ? findings.exitCode(false) : outcome.exitCode();
        }
    }

    private Outcome apply(Demo demo, SavedPlan saved) {
        try (Progress progress = new Progress(
                terminal().err(), terminal().styleOf(Terminal.Channel.ERR), Progress.Mode.BRIEF, ZoneOffset.UTC)) {
            return demo.apply(saved, progress);
        }
    }

    private void chapter(String title, Function<TextStyle, String> body) {
        if (!wantsJson()) {
            print(style -> "\n" + style.command("== " + title) + "\n\n" + body.apply(style));
        }
    }

    private static String ending(String message, TextStyle style) {
        Page page = new Page(style).text(message, style::good);
        page.section("Try it yourself").code("", 0, NEXT_STEPS);
        return page.toString();
    }
}
