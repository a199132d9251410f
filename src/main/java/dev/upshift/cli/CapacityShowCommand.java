package dev.upshift.cli;

import dev.upshift.app.Connection;
import dev.upshift.app.Probing;
import dev.upshift.model.CapacityReport;
import picocli.CommandLine.Command;

@Command(
        name = "show",
        description = "Show each type's zones, size and quota, and the surge that a roll needs. Only reads.",
        footer = "  upshift capacity show --cluster shop")
final class CapacityShowCommand extends CapacitySubcommand {
    @Override
    Connection.Intent intent() {
        return Connection.Intent.READ;
    }

    @Override
    CapacityReport complete(Probing surveyed) {
        return surveyed.survey();
    }
}
