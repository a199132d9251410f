package dev.upshift.app;

import dev.upshift.check.doctor.Doctor;
import dev.upshift.check.rules.Rules;
import dev.upshift.model.Finding;
import dev.upshift.model.Findings;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Problem;
import dev.upshift.model.Reason;
import dev.upshift.model.RuleId;
import dev.upshift.model.Source;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.model.snapshot.Symptoms;
import dev.upshift.observe.SymptomReader;
import dev.upshift.plan.ChangedSetting;
import dev.upshift.port.PortException;
import dev.upshift.run.lock.LeaseNote;
import dev.upshift.run.lock.LeaseNotes;
import dev.upshift.run.lock.RecordedChange;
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
            return withChanges(found, LeaseNotes.read(connection.ports()), restoreCommand);
        } catch (PortException e) {
            return new Findings(
                    found.findings(),
                    Stream.concat(found.unread().stream(), Stream.of(e.asUnread(Source.of(Source.Type.LOCK))))
                            .toList());
        }
    }

    public static Findings diagnose(CommandContext context, Snapshot saved) {
        return withChanges(
                diagnose(context, saved, Symptoms.NOT_IN_SNAPSHOT),
                LeaseNotes.in(saved),
                RestoreCommand.of(saved.target()));
    }

    public static Findings diagnose(CommandContext context, Snapshot snapshot, Symptoms symptoms) {
        return new Findings(
                context.applyIgnores(Doctor.diagnose(symptoms, context.evidenceOf(snapshot)), snapshot),
                Stream.concat(snapshot.unread().stream(), symptoms.unread().stream())
                        .distinct()
                        .toList());
    }

    private static Findings withChanges(Findings found, LeaseNote note, String restoreCommand) {
        Stream<Finding> unrecorded = found.findings().stream().filter(finding -> !isRecorded(finding, note));
        return new Findings(
                Stream.concat(note.findings(restoreCommand).stream(), unrecorded)
                        .toList(),
                found.unread());
    }

    /** What is on record is no leak: a run may be using it, and the restore command removes it. */
    private static boolean isRecorded(Finding finding, LeaseNote note) {
        ObjectRef group = finding.object();
        return finding.rule().equals(RuleId.CANARY_LEFT)
                && note.brackets().stream()
                        .map(RecordedChange::setting)
                        .anyMatch(setting -> group == null
                                ? setting.kind() == ChangedSetting.Kind.CANARY_NODES
                                : setting.equals(
                                        new ChangedSetting(ChangedSetting.Kind.TEMPORARY_NODEGROUP, group.name())));
    }

    /** A failed step's error, with the diagnosis before its own findings. Any other error stays as it is. */
    public UpshiftException explained(UpshiftException failure) {
        Problem problem = failure.problem();
        if (problem.reason() != Reason.STEP_FAILED) {
            return failure;
        }
        try {
            // The error lists the run's own canary among its temporary changes.
            List<Finding> findings = Rules.distinct(Stream.concat(
                    diagnose().findings().stream()
                            .filter(finding -> !finding.rule().equals(RuleId.CANARY_LEFT)),
                    problem.findings().stream()));
            return new UpshiftException(
                    new Problem(
                            problem.reason(),
                            problem.message(),
                            problem.fix(),
                            findings,
                            problem.leftBehind(),
                            List.of()),
                    failure);
        } catch (UpshiftException unreadable) {
            failure.addSuppressed(unreadable);
            return failure;
        }
    }
}
