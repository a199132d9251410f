package dev.upshift.cli.fleet;

import dev.upshift.app.fleet.FleetStatusReader;
import dev.upshift.cli.support.Format;
import dev.upshift.cli.support.Subcommand;
import dev.upshift.model.ExitCode;
import dev.upshift.model.fleet.Fleet;
import dev.upshift.model.fleet.FleetStatus;
import dev.upshift.report.FleetReports;
import dev.upshift.store.DocumentKind;
import dev.upshift.store.FleetFile;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "status",
        description =
                "Show each cluster's version, version skew, support status, extended support cost, rollback window and AMI age.",
        footer = "  upshift fleet status fleet.yaml")
final class FleetStatusCommand extends Subcommand {
    @Parameters(paramLabel = "FLEET", description = "A fleet file.")
    private Path file;

    @Option(
            names = "--kubelets",
            description =
                    "Also query each API server, so that the version skew includes nodes outside managed node groups.")
    private boolean readsKubelets;

    @Override
    public Set<Format> formats() {
        return EnumSet.of(Format.TEXT, Format.JSON, Format.HTML);
    }

    @Override
    public ExitCode run() {
        Fleet fleet = FleetFile.read(file);
        try (FleetStatusReader reader = new FleetStatusReader(root().context(), readsKubelets)) {
            FleetStatus status = reader.status(fleet);
            print(
                    DocumentKind.FLEET_STATUS,
                    status,
                    style -> root().format() == Format.HTML
                            ? FleetReports.html(status)
                            : FleetReports.text(status, style));
            return status.unread().isEmpty() ? ExitCode.OK : ExitCode.UNREAD;
        }
    }
}
