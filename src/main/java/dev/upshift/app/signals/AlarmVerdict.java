package dev.upshift.app.signals;

import dev.upshift.model.Words;
import dev.upshift.model.settings.AlarmCheck;
import dev.upshift.port.AlarmsPort;
import dev.upshift.port.AlarmsPort.Alarm;
import dev.upshift.port.HealthPort.Sample;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Judges a check's CloudWatch alarms. One that is in ALARM outweighs any doubt about the others. */
record AlarmVerdict(AlarmCheck check) {
    Sample of(AlarmsPort cloudWatch) {
        String prefix = check.prefix();
        List<String> names = check.alarms().stream().distinct().toList();
        List<Alarm> alarms = prefix == null ? cloudWatch.named(names) : cloudWatch.startingWith(prefix);
        List<Alarm> firing =
                alarms.stream().filter(alarm -> alarm.state().equals("ALARM")).toList();
        if (!firing.isEmpty()) {
            return Sample.bad("is bad: " + describe(firing));
        }
        // CloudWatch has no error for a name that does not exist.
        Set<String> found = alarms.stream().map(Alarm::name).collect(Collectors.toSet());
        List<String> missing = names.stream()
                .filter(name -> !found.contains(name))
                .map(name -> "'" + name + "'")
                .toList();
        if (alarms.isEmpty() || !missing.isEmpty()) {
            return Sample.unknown("is unknown: CloudWatch has no alarm "
                    + (prefix == null ? "named " + Words.some(missing) : "whose name starts with '" + prefix + "'")
                    + " in the cluster's account and Region.");
        }
        List<Alarm> doubtful = alarms.stream()
                .filter(alarm -> !alarm.state().equals("OK") || alarm.evaluationState() != null)
                .toList();
        return doubtful.isEmpty() ? Sample.GOOD : Sample.unknown("is unknown: " + describe(doubtful));
    }

    static Sample unknown(String why) {
        return Sample.unknown("is unknown: its CloudWatch alarms could not be read. " + why);
    }

    private static String describe(List<Alarm> alarms) {
        List<String> states = alarms.stream()
                .map(alarm -> "alarm '" + alarm.name() + "' is in state " + alarm.state()
                        + (alarm.evaluationState() == null ? "" : " with " + alarm.evaluationState()))
                .toList();
        Alarm first = alarms.get(0);
        return Words.some(states) + "."
                + (first.reason().isBlank()
                        ? ""
                        : " CloudWatch says of '" + first.name() + "': " + Words.sentence(first.reason()));
    }
}
