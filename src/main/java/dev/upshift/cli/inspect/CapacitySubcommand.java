package dev.upshift.cli.inspect;

import static java.util.stream.Collectors.toSet;

import dev.upshift.app.CapacityProber;
import dev.upshift.app.Connection;
import dev.upshift.cli.support.Subcommand;
import dev.upshift.cli.support.TargetOptions;
import dev.upshift.model.ExitCode;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.aws.ec2.Reservation;
import dev.upshift.model.snapshot.CapacityReport;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.observe.CapacityReportReader;
import dev.upshift.report.CapacityText;
import dev.upshift.store.DocumentKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The base of both capacity commands: it selects the instance types and prints the report. */
abstract class CapacitySubcommand extends Subcommand {
    @Mixin
    private TargetOptions target;

    @Option(
            names = "--instance-types",
            paramLabel = "PATTERN",
            split = ",",
            description = "Instance types such as 'g6.*' (default: those of the node groups).")
    private List<String> patterns = new ArrayList<>();

    abstract Connection.Intent intent();

    abstract CapacityReport complete(CapacityProber prober);

    @Override
    public final ExitCode run() {
        if (target.saved().isPresent()) {
            throw UpshiftException.usage(
                    "Capacity must be read live from AWS, so a snapshot cannot be used.",
                    "Give --cluster NAME or --sandbox DIR.");
        }
        CapacityReport report;
        try (Connection connection = target.connect(intent())) {
            Snapshot snapshot = connection.observer().present();
            CapacityReport offered = new CapacityReportReader(connection.ports(), snapshot).read(patterns);
            if (!patterns.isEmpty()
                    && offered.entries().isEmpty()
                    && offered.unread().isEmpty()) {
                throw UpshiftException.usage(
                        "This Region offers no instance type that matches " + String.join(", ", patterns) + ".",
                        "Check the spelling, and quote a pattern so that the shell does not expand it.");
            }
            report = complete(new CapacityProber(connection.ports(), snapshot, offered));
        }
        print(DocumentKind.CAPACITY, report, style -> CapacityText.render(report, style));
        return exitCodeOf(report);
    }

    private static ExitCode exitCodeOf(CapacityReport report) {
        Set<Reservation.Verdict> verdicts =
                report.probes().stream().map(CapacityReport.Probe::verdict).collect(toSet());
        boolean unknown = verdicts.removeAll(Set.of(Reservation.Verdict.NO_PERMISSION, Reservation.Verdict.PENDING))
                || !report.unread().isEmpty();
        verdicts.remove(Reservation.Verdict.AVAILABLE);
        if (!verdicts.isEmpty()) {
            return ExitCode.BLOCKED;
        }
        return unknown ? ExitCode.UNREAD : ExitCode.OK;
    }
}
