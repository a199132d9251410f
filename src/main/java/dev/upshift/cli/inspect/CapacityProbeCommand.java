package dev.upshift.cli.inspect;

import dev.upshift.app.CapacityProber;
import dev.upshift.app.Connection;
import dev.upshift.model.aws.ec2.TypeOffering;
import dev.upshift.model.snapshot.CapacityReport;
import dev.upshift.report.layout.Words;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "probe",
        description = "Try whether each type can start now in each zone, with a reservation that is cancelled at once.",
        footer = "  upshift capacity probe --cluster shop --instance-types g6.xlarge")
final class CapacityProbeCommand extends CapacitySubcommand {
    @Option(
            names = {"-y", "--yes"},
            description = "Consent to the cost without being asked.")
    private boolean yes;

    @Override
    Connection.Intent intent() {
        return Connection.Intent.CHANGE;
    }

    @Override
    CapacityReport complete(CapacityProber surveyed) {
        if (!yes) {
            List<String> types = surveyed.places().stream()
                    .map(TypeOffering::instanceType)
                    .distinct()
                    .toList();
            requireConsent("Make and cancel %s, for %s? AWS bills each as a running instance while it stands."
                    .formatted(Words.count(surveyed.places().size(), "reservation"), Words.list(types)));
        }
        return surveyed.probe();
    }
}
