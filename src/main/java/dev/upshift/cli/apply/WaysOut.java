package dev.upshift.cli.apply;

import dev.upshift.app.RestoreCommand;
import dev.upshift.cli.support.RepeatedFlags;
import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Problem;
import dev.upshift.model.Target;
import dev.upshift.model.UpshiftException;
import dev.upshift.report.commands.ShellCommand;
import dev.upshift.run.health.UnhealthyException;
import dev.upshift.store.Json;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The ways forward and back from a run that the applications' health has stopped, with the flags that the user gave.
 *
 * @param route the flags by which the run reached the API server
 * @param resume the command that applies the plan again
 */
record WaysOut(Path planFile, Target cluster, List<String> route, RepeatedFlags flags, String resume) {

    /** Any other failure stays as it is. */
    UpshiftException addTo(UpshiftException failure, Supplier<LocalDate> today) {
        UnhealthyException unhealthy = UnhealthyException.behind(failure).orElse(null);
        if (unhealthy == null) {
            return failure;
        }
        List<Problem.Way> ways = new ArrayList<>();
        ways.add(new Problem.Way("Go on", List.of(resume)));
        if (!failure.problem().findings().isEmpty()) {
            ways.add(new Problem.Way(
                    "Accept",
                    ignoresFor(failure.problem().findings(), today.get().plusDays(1))));
        }
        if (unhealthy.mayRollBack()) {
            ways.add(new Problem.Way("Go back", rollback()));
        }
        return new UpshiftException(failure.problem().offering(ways), failure);
    }

    /** Each is one line in YAML's flow style, so that its indentation on the screen does not matter. */
    private static List<String> ignoresFor(List<Finding> blockers, LocalDate expires) {
        Stream<String> entries = blockers.stream().map(finding -> {
            ObjectRef subject = finding.object();
            String object = subject == null
                    ? ""
                    : "object: " + Json.MAPPER.writeValueAsString(subject.kind() + "/" + subject.path()) + ", ";
            return "- {rule: %s, %sreason: Accepted for this upgrade, expires: %s}"
                    .formatted(finding.rule().text(), object, expires);
        });
        return Stream.concat(Stream.of("# Add to the list 'ignores' in the settings, then go on."), entries.distinct())
                .toList();
    }

    private List<String> rollback() {
        String file =
                planFile.resolveSibling("rollback-" + planFile.getFileName()).toString();
        List<String> plan = new ArrayList<>(List.of("upshift", "plan", "rollback", "--save", file));
        Stream.of(RestoreCommand.flagsOf(cluster), route, flags.toPlan()).forEach(plan::addAll);
        List<String> apply = new ArrayList<>(List.of("upshift", "apply", file, "--supersede"));
        Stream.of(route, flags.toRestore()).forEach(apply::addAll);
        return List.of(ShellCommand.line(plan), ShellCommand.line(apply));
    }
}
