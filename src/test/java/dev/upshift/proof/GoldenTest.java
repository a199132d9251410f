package dev.upshift.proof;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.app.CheckService;
import dev.upshift.catalog.Catalog;
import dev.upshift.model.Finding;
import dev.upshift.model.Findings;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Names;
import dev.upshift.model.Target;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.settings.Strategy;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.observe.Observer;
import dev.upshift.plan.Plan;
import dev.upshift.plan.planner.draft.PlanOptions;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.run.journal.RunEvent;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.Scenario;
import dev.upshift.store.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.node.ObjectNode;

/**
 * Holds the findings, plans and events of the built-in scenarios, so that a change to what Upshift does shows as a diff.
 * Prose is left out, and may change freely. {@code -Dupshift.updateGoldens} writes the files again.
 */
class GoldenTest {
    private static final Path GOLDENS = Path.of("src/test/resources/goldens");
    private static final KubeVersion TARGET = KubeVersion.parse("1.34");
    private static final Set<String> PROSE = Set.of("why", "disrupts", "endsWayBack", "edit");

    @TempDir
    private Path folder;

    @ParameterizedTest
    @EnumSource
    void findings(Scenario scenario) throws IOException {
        Snapshot snapshot = new Observer(Sandbox.of(scenario.spec()).ports(), new Target.SandboxDir("/sandbox"))
                .wholeSnapshot(Catalog.bundled());
        Findings found = new CheckService(Trial.context(Settings.DEFAULTS), snapshot).check(TARGET);

        compare(Names.of(scenario) + "-check", linesOf(found.findings()).toList());
    }

    @ParameterizedTest
    @CsvSource({
        "BASIC, LOCKSTEP",
        "BASIC, SKEW",
        "BASIC, OFFLINE",
        "DEMO, LOCKSTEP",
        "DEMO, SKEW",
        "CONTROLLERS, LOCKSTEP",
        "CONTROLLERS, SKEW",
        "CONTROLLERS, OFFLINE"
    })
    void planAndEvents(Scenario scenario, Strategy strategy) throws IOException {
        Trial trial = Trial.of(Sandbox.of(scenario.spec()), TARGET.toString(), strategy, PlanOptions.NONE, folder);
        Plan plan = trial.saved().plan();
        trial.applyAll();

        String name = Names.of(scenario) + "-" + Names.of(strategy);
        compare(
                name + "-plan",
                Stream.of(
                                Stream.concat(plan.steps().stream(), plan.brackets().stream())
                                        .map(GoldenTest::withoutProse),
                                linesOf(plan.findings()))
                        .flatMap(lines -> lines)
                        .toList());
        compare(
                name + "-events",
                trial.events.stream()
                        .filter(event ->
                                event.type() != RunEvent.Type.PROGRESS && event.type() != RunEvent.Type.WAITING)
                        .map(event -> event.at() + " " + Names.of(event.type())
                                + (event.step() == null ? "" : " " + event.step()))
                        .toList());
    }

    private static Stream<String> linesOf(List<Finding> findings) {
        return findings.stream()
                .map(finding -> String.join(
                        " ",
                        Names.of(finding.severity()),
                        finding.rule().text(),
                        finding.fingerprint(),
                        String.valueOf(finding.object())));
    }

    private static String withoutProse(Object part) {
        ObjectNode tree = Json.MAPPER.valueToTree(part);
        tree.remove(PROSE);
        if (tree.get("action") instanceof ObjectNode action) {
            action.remove(PROSE);
        }
        return tree.toString();
    }

    private static void compare(String name, List<String> lines) throws IOException {
        Path file = GOLDENS.resolve(name + ".txt");
        if (Boolean.getBoolean("upshift.updateGoldens")) {
            Files.createDirectories(GOLDENS);
            Files.write(file, lines);
        }
        assertThat(lines)
                .as("%s; if the change is intended, run with -Dupshift.updateGoldens", file)
                .containsExactlyElementsOf(Files.readAllLines(file));
    }
}
