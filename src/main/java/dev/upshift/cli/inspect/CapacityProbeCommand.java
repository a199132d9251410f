package dev.upshift.cli.inspect;

import dev.upshift.app.CapacityProber;
import dev.upshift.app.Connection;
import dev.upshift.model.Words;
import dev.upshift.model.aws.ec2.TypeOffering;
import dev.upshift.model.snapshot.CapacityReport;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "probe",
        description =
                "Test whether each instance type can launch now in each Availability Zone, by creating a Capacity Reservation and cancelling it immediately.",
        footer = "  upshift capacity probe --cluster shop --instance-types g6.xlarge")
final class CapacityProbeCommand extends CapacitySubcommand {
    @Option(
            names = {"-y", "--yes"},
            description = "Accept the cost, and skip the confirmation prompt.")
    private boolean yes;

    @Override
    Connection.Intent intent() {
        return Connection.Intent.CHANGE;
    }

    @Override
    CapacityReport complete(CapacityProber prober) {
        if (!yes) {
            List<String> types = prober.offerings().stream()
                    .map(TypeOffering::instanceType)
                    .distinct()
                    .toList();
            requireConsent(
                    "Create and cancel %s, for %s? AWS bills each Capacity Reservation as a running instance until it is cancelled."
                            .formatted(Words.count(prober.offerings().size(), "reservation"), Words.list(types)));
        }
        return prober.probe();
    }
}
