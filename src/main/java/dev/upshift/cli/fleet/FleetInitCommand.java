package dev.upshift.cli.fleet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.upshift.app.fleet.Discovery;
import dev.upshift.cli.support.Result;
import dev.upshift.cli.support.Subcommand;
import dev.upshift.model.ExitCode;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.Words;
import dev.upshift.model.fleet.Fleet;
import dev.upshift.store.AtomicFiles;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "init",
        description = "Create a fleet file that lists the clusters found with the given Regions and IAM roles.",
        footer = "  upshift fleet init --region eu-west-1,us-east-1 --save fleet.yaml")
final class FleetInitCommand extends Subcommand {
    @Option(
            names = "--region",
            paramLabel = "REGION",
            required = true,
            split = ",",
            description = "A Region to search for clusters.")
    private Set<String> regions = new LinkedHashSet<>();

    @Option(names = "--role-arn", paramLabel = "ARN", description = "An IAM role to assume. Give one for each account.")
    private Set<String> roles = new LinkedHashSet<>();

    @Option(names = "--profile", paramLabel = "NAME", description = "The AWS profile.")
    private @Nullable String profile;

    @Option(
            names = "--save",
            paramLabel = "FLEET",
            required = true,
            description = "The file to create. It must not exist.")
    private @Nullable Path save;

    @Override
    public ExitCode run() {
        Path file = requireNonNull(save);
        List<Fleet.Scope> scopes = regions.stream()
                .flatMap(region -> roles.isEmpty()
                        ? Stream.of(new Fleet.Scope(region, profile, null))
                        : roles.stream().map(role -> new Fleet.Scope(region, profile, role)))
                .toList();
        Discovery.Found found = new Discovery(scopes).find();
        if (found.clusters() > 0
                && !AtomicFiles.writeOnce(
                        file, out -> out.write(found.fleetFile().getBytes(UTF_8)))) {
            throw UpshiftException.usage(
                    file + " exists already, and its waves would be lost.", "Save to another file.");
        }
        Result result = found.clusters() == 0
                ? new Result("No cluster was found, so no file was written.", null, found.unread())
                : new Result(
                        "Saved " + Words.count(found.clusters(), "cluster") + " to " + file + ". Check its waves.",
                        file.toString(),
                        found.unread());
        print(result);
        return found.clusters() > 0 && found.unread().isEmpty() ? ExitCode.OK : ExitCode.UNREAD;
    }
}
