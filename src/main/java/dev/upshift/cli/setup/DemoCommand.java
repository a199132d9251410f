package dev.upshift.cli.setup;

import dev.upshift.app.Demo;
import dev.upshift.app.rehearsal.BadNodeDemo;
import dev.upshift.cli.support.Result;
import dev.upshift.cli.support.Subcommand;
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
import picocli.CommandLine.Option;

@Command(
        name = "demo",
        description = "Upgrade a built-in, simulated cluster from 1.32 to 1.36. Needs no account.",
        footer = "  upshift demo --scenario bad-node")
public final class DemoCommand extends Subcommand {
    private static final List<String> NEXT_STEPS = List.of(
            "# See a canary catch a node version that breaks an application",
            "upshift demo --scenario bad-node",
            "# Step by step, on a sandbox of your own",
            "upshift sandbox create shop --scenario demo",
            "upshift plan upgrade --sandbox shop --to 1.36 --save plan.json",
            "upshift show plan.json",
            "upshift apply plan.json",
            "# On a real cluster. Planning only reads.",
            "upshift plan upgrade --cluster NAME --to 1.36 --save plan.json");

    public enum DemoScenario {
        UPGRADE,
        BAD_NODE
    }

    @Option(
            names = "--scenario",
            paramLabel = "NAME",
            description =
                    "upgrade (the default), or bad-node: a canary finds that an application crashes on the new nodes, and is undone.")
    private DemoScenario scenario = DemoScenario.UPGRADE;

    @Override
    public ExitCode run() {
        return switch (scenario) {
            case UPGRADE -> upgrade();
            case BAD_NODE -> badNode();
        };
    }

    /** The run inside the demo stops, as it should, so the demo itself succeeds. */
    private ExitCode badNode() {
        BadNodeDemo.Story story = BadNodeDemo.run(root().catalog(), root().asOf());
        print(DocumentKind.RESULT, new Result(BadNodeText.summary(story)), style -> BadNodeText.render(story, style));
        return ExitCode.OK;
    }

    private ExitCode upgrade() {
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
        try (Progress progress = progress(Progress.Mode.BRIEF, ZoneOffset.UTC, "")) {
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
