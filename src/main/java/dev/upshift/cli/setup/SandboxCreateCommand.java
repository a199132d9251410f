package dev.upshift.cli.setup;

import static java.util.Objects.requireNonNullElse;

import dev.upshift.cli.support.Result;
import dev.upshift.cli.support.Subcommand;
import dev.upshift.model.ExitCode;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.aws.Cluster;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.report.commands.ShellCommand;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.SandboxDirectory;
import dev.upshift.sandbox.Scenario;
import dev.upshift.store.DocumentKind;
import dev.upshift.store.Documents;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "create",
        description = "Create a sandbox (a simulated cluster) in a folder, to use with --sandbox.",
        footer = "  upshift sandbox create box --scenario demo")
final class SandboxCreateCommand extends Subcommand {
    @Parameters(paramLabel = "DIR", description = "The folder. It is created if it does not exist.")
    private Path folder;

    @Option(names = "--scenario", paramLabel = "NAME", description = "basic (the default), demo or controllers.")
    private @Nullable Scenario scenario;

    @Option(names = "--from", paramLabel = "SNAPSHOT", description = "Copy the cluster in this snapshot.")
    private @Nullable Path from;

    @Override
    public ExitCode run() {
        if (scenario != null && from != null) {
            throw UpshiftException.usage(
                    "A sandbox starts from a scenario or from a snapshot, not both.", "Leave one out.");
        }
        Sandbox sandbox = from != null
                ? Sandbox.of(Documents.read(from, DocumentKind.SNAPSHOT, Snapshot.class), root().catalog())
                : Sandbox.of(requireNonNullElse(scenario, Scenario.BASIC)
                        .spec()
                        .startingAt(Instant.now().truncatedTo(ChronoUnit.SECONDS)));
        SandboxDirectory.create(folder, sandbox);
        Cluster cluster = sandbox.ports().eks().cluster();
        String message = "Made a sandbox of %s at %s. Use it with --sandbox %s."
                .formatted(cluster.name(), cluster.version(), ShellCommand.quote(folder.toString()));
        print(new Result(message, folder.toString(), List.of()));
        return ExitCode.OK;
    }
}
