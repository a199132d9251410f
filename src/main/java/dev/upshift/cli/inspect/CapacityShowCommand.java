package dev.upshift.cli.inspect;

import dev.upshift.app.CapacityProber;
import dev.upshift.app.Connection;
import dev.upshift.model.snapshot.CapacityReport;
import picocli.CommandLine.Command;

@Command(
        name = "show",
        description =
                "Show each instance type's Availability Zones, size and vCPU quota, and the extra instances (surge) that a node group update needs. Only reads.",
        footer = "  upshift capacity show --cluster shop")
final class CapacityShowCommand extends CapacitySubcommand {
    @Override
    Connection.Intent intent() {
        return Connection.Intent.READ;
    }

    @Override
    CapacityReport complete(CapacityProber prober) {
        return prober.report();
    }
}
