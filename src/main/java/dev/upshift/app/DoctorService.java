package dev.upshift.app;

import dev.upshift.check.Evidence;
import dev.upshift.check.doctor.Doctor;
import dev.upshift.check.rules.Rules;
import dev.upshift.model.Finding;
import dev.upshift.model.Findings;
import dev.upshift.model.LeftBehind;
import dev.upshift.model.Problem;
import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.model.snapshot.Symptoms;
import dev.upshift.observe.SymptomReader;
import dev.upshift.port.PortException;
import dev.upshift.run.ClusterStatus;
import dev.upshift.run.lock.LeaseNotes;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Stream;

/** Implements the {@code doctor} command. It only reads. */
public record DoctorService(CommandContext context, Connection connection) {
    public Findings diagnose() {
        Snapshot snapshot = connection.observer().present();
        return diagnose(context, snapshot, new SymptomReader(connection.ports()).read(snapshot));
    }

    /** Also reports the temporary changes that Upshift has left on the cluster. */
    public Findings diagnose(String restoreCommand) {
        Findings found = diagnose();
        try {
            return with(
                    found,
                    LeftBehind.of(LeaseNotes.read(connection.ports()).changes(), restoreCommand)
                            .map(LeftBehind::asFindings)
                            .orElse(List.of()));
        } catch (PortException e) {
            return new Findings(
                    found.findings(),
                    Stream.concat(found.unread().stream(), Stream.of(ClusterStatus.unreadLock(e)))
                            .toList());
        }
    }

    public static Findings diagnose(CommandContext context, Snapshot saved) {
        String command = RestoreCommand.of(saved.target());
        return with(
                diagnose(context, saved, Symptoms.NOT_IN_SNAPSHOT),
                LeftBehind.of(LeaseNotes.in(saved).changes(), command)
                        .map(LeftBehind::asFindings)
                        .orElse(List.of()));
    }

    private static Findings with(Findings found, List<Finding> first) {
        return new Findings(
                Stream.concat(first.stream(), found.findings().stream()).toList(), found.unread());
    }

    public static Findings diagnose(CommandContext context, Snapshot snapshot, Symptoms symptoms) {
        LocalDate today = context.today(snapshot);
        List<Finding> findings = Doctor.diagnose(symptoms, new Evidence(snapshot, context.catalog(), today, null));
        return new Findings(
                context.settings().run().applyIgnores(findings, today),
                Stream.concat(snapshot.unread().stream(), symptoms.unread().stream())
                        .distinct()
                        .toList());
    }

    /** A failed step's error, with the diagnosis before its own findings. Any other error stays as it is. */
    public UpshiftException explained(UpshiftException failure) {
        Problem problem = failure.problem();
        if (problem.reason() != Reason.STEP_FAILED) {
            return failure;
        }
        try {
            List<Finding> findings =
                    Rules.distinct(Stream.concat(diagnose().findings().stream(), problem.findings().stream()));
            return new UpshiftException(
                    new Problem(problem.reason(), problem.message(), problem.fix(), findings, problem.leftBehind()),
                    failure);
        } catch (UpshiftException unreadable) {
            failure.addSuppressed(unreadable);
            return failure;
        }
    }
}
