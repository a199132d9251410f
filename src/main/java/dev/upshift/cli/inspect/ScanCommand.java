package dev.upshift.cli.inspect;

import static java.util.Objects.requireNonNull;

import dev.upshift.app.ScanService;
import dev.upshift.cli.support.FindingsSubcommand;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.UpshiftException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "scan",
        description =
                "Find what a Kubernetes version would break in manifests, Helm charts, and saved kubectl or Helm output. Needs no cluster.",
        footer = "  upshift scan manifests --to 1.36")
public final class ScanCommand extends FindingsSubcommand {
    @Parameters(paramLabel = "PATH", arity = "1..*", description = "Files, folders, or - for standard input.")
    private List<String> paths;

    @Option(
            names = "--to",
            paramLabel = "VERSION",
            required = true,
            description = "The Kubernetes version, such as 1.36.")
    private @Nullable KubeVersion to;

    @Option(names = "--render", description = "Render charts with your helm, and kustomizations with your kubectl.")
    private boolean render;

    @Option(
            names = {"-f", "--values"},
            paramLabel = "FILE",
            description = "A Helm values file to use with --render.")
    private List<Path> values = new ArrayList<>();

    @Override
    public Report find() {
        if (!render && !values.isEmpty()) {
            throw UpshiftException.usage("--values has no effect unless charts are rendered.", "Add --render.");
        }
        if (paths.contains("")) {
            throw UpshiftException.usage("One of the paths is empty.", "Give . for the current folder.");
        }
        ScanService scanning = new ScanService(requireNonNull(to), render ? values : null);
        return new Report(
                "Scan for Kubernetes " + to,
                scanning.scan(paths, terminal().workingDirectory(), terminal().in(), root()::context));
    }
}
