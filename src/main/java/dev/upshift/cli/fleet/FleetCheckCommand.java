package dev.upshift.cli.fleet;

import dev.upshift.app.fleet.FleetCheck;
import dev.upshift.app.fleet.Members;
import dev.upshift.cli.support.FindingsSubcommand;
import dev.upshift.model.KubeVersion;
import dev.upshift.store.FleetFile;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "check",
        description = "Check every cluster, and show each finding once. Only reads.",
        footer = "  upshift fleet check fleet.yaml --to 1.36")
final class FleetCheckCommand extends FindingsSubcommand {
    @Parameters(paramLabel = "FLEET", description = "A fleet file.")
    private Path file;

    @Option(
            names = "--to",
            paramLabel = "VERSION",
            description = "The target Kubernetes version (default: each cluster's next minor version).")
    private @Nullable KubeVersion to;

    @Override
    public Report find() {
        return new Report(
                "Readiness of the fleet" + (to == null ? "" : " for " + to),
                new FleetCheck(new Members(root().context())).check(FleetFile.read(file), to));
    }
}
