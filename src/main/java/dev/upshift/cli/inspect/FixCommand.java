package dev.upshift.cli.inspect;

import dev.upshift.app.Connection;
import dev.upshift.app.FixService;
import dev.upshift.cli.support.Subcommand;
import dev.upshift.fix.FixReport;
import dev.upshift.model.ExitCode;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.UpshiftException;
import dev.upshift.plan.PlanFile;
import dev.upshift.plan.SavedPlan;
import dev.upshift.report.FixText;
import dev.upshift.store.DocumentKind;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "fix",
        description =
                "Edit the chart versions and API versions in your files, for an upgrade or for a plan's manual steps. Prints a diff.",
        footer = {"  upshift fix clusters/prod --to 1.36", "  upshift fix clusters/prod --plan plan.json --write"})
public final class FixCommand extends Subcommand {
    @Parameters(paramLabel = "PATH", arity = "1..*", description = "Files or folders.")
    private List<String> paths = new ArrayList<>();

    @Option(
            names = "--to",
            paramLabel = "VERSION",
            description = "Make the edits that the upgrade to this Kubernetes version needs. Needs no cluster.")
    private @Nullable KubeVersion to;

    @Option(
            names = "--plan",
            paramLabel = "PLAN",
            description =
                    "Make the edits of this plan's next manual steps, and update an eksctl file. Reads the plan's cluster.")
    private @Nullable Path plan;

    @Option(names = "--write", description = "Change the files.")
    private boolean write;

    @Option(names = "--exit-code", description = "Exit with 3 if the diff is not empty.")
    private boolean editsFail;

    @Option(
            names = "--kubeconfig",
            paramLabel = "FILE",
            description = "With --plan, connect to the API server with this kubeconfig.")
    private @Nullable Path kubeconfig;

    @Option(names = "--context", paramLabel = "NAME", description = "The context in the kubeconfig.")
    private @Nullable String kubeContext;

    @Override
    public ExitCode run() {
        requireValidFlags();
        FixService fixing = new FixService(root().context(), paths, terminal().workingDirectory(), write);
        FixReport report = plan == null ? fixing.forTarget(Objects.requireNonNull(to)) : forPlan(fixing, plan);
        print(DocumentKind.FIX, report, style -> report.diff());
        if (!wantsJson()) {
            say(style -> FixText.render(report, style));
        }
        return report.exitCode(editsFail);
    }

    private FixReport forPlan(FixService fixing, Path file) {
        SavedPlan saved = PlanFile.read(file);
        try (Connection connection = Connection.to(
                saved.plan().target(),
                new Connection.KubeRoute(kubeconfig, kubeContext),
                Connection.Intent.READ,
                fixing.context().catalog())) {
            return fixing.forPlan(saved, file, connection);
        }
    }

    private void requireValidFlags() {
        if ((to == null) == (plan == null)) {
            throw UpshiftException.usage(
                    to == null ? "Nothing says which edits to make." : "--to and --plan cannot be combined.",
                    "Give either --to VERSION or --plan PLAN.");
        }
        if (plan == null && (kubeconfig != null || kubeContext != null)) {
            throw UpshiftException.usage("--kubeconfig and --context apply only to --plan.", "Leave them out.");
        }
        if (write && editsFail) {
            throw UpshiftException.usage("--exit-code has no effect with --write.", "Leave one of them out.");
        }
        if (paths.contains("") || paths.contains("-")) {
            throw UpshiftException.usage(
                    "Each path must name a file or a folder. Standard input cannot be edited.",
                    "Give . for the current folder.");
        }
    }
}
