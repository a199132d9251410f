package dev.upshift.cli.apply;

import dev.upshift.app.CommandContext;
import dev.upshift.app.rehearsal.RehearsalService;
import dev.upshift.catalog.RuleBook;
import dev.upshift.cli.support.Format;
import dev.upshift.cli.support.Subcommand;
import dev.upshift.cli.support.TargetOptions;
import dev.upshift.model.ExitCode;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.plan.PlanFile;
import dev.upshift.plan.SavedPlan;
import dev.upshift.report.HtmlReports;
import dev.upshift.report.rehearsal.RehearsalText;
import dev.upshift.run.Rehearsal;
import dev.upshift.sandbox.spec.Fault;
import dev.upshift.store.DocumentKind;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "rehearse",
        description =
                "Run a plan on a simulated copy of its cluster, and report what would happen. Only reads the real cluster.",
        footer = "  upshift rehearse plan.json --fault no-capacity")
public final class RehearseCommand extends Subcommand {
    @Parameters(
            paramLabel = "PLAN",
            description = "A saved plan. Unless you name another cluster, the plan's cluster is copied.")
    private Path file;

    @Mixin
    private TargetOptions target;

    @Option(
            names = "--fault",
            paramLabel = "NAME",
            description =
                    "Simulate this failure: no-capacity, quota-reached, node-never-joins, slow-pulls, addon-conflict, addon-fails-midway, throttling, api-outage, expired-credentials, targets-unhealthy, bad-release or app-breaks.")
    private List<Fault> faults = new ArrayList<>();

    @Option(
            names = "--workload",
            paramLabel = "NAMESPACE/NAME",
            description =
                    "The application that app-breaks strikes (default: one on the first nodes that the plan replaces).")
    private @Nullable String workload;

    @Override
    public Set<Format> formats() {
        return EnumSet.of(Format.TEXT, Format.JSON, Format.HTML);
    }

    @Override
    public ExitCode run() {
        if (workload != null && !faults.contains(Fault.APP_BREAKS)) {
            throw UpshiftException.usage(
                    "--workload names the application that the fault app-breaks strikes, but that fault is not switched on.",
                    "Add --fault app-breaks, or leave out --workload.");
        }
        SavedPlan saved = PlanFile.read(file);
        CommandContext context = root().context();
        Snapshot snapshot = target.read(
                saved.plan().target(),
                Function.identity(),
                connection -> connection.observer().wholeSnapshot(context.catalog()));
        Rehearsal rehearsal = new RehearsalService(context, saved, snapshot).rehearse(Set.copyOf(faults), workload);
        print(
                DocumentKind.REHEARSAL,
                rehearsal,
                style -> root().format() == Format.HTML
                        ? HtmlReports.of(rehearsal, RuleBook.of(root().catalog()))
                        : RehearsalText.render(rehearsal, style));
        if (!rehearsal.finishes()) {
            return ExitCode.BLOCKED;
        }
        return rehearsal.unread().isEmpty() ? ExitCode.OK : ExitCode.UNREAD;
    }
}
