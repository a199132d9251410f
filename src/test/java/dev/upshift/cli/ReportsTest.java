package dev.upshift.cli;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.upshift.catalog.Catalog;
import dev.upshift.catalog.RuleBook;
import dev.upshift.manifest.Samples;
import dev.upshift.model.Finding;
import dev.upshift.sandbox.Scenario;
import dev.upshift.sandbox.spec.WorkloadSpec;
import dev.upshift.store.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class ReportsTest {
    private static final String HOSTILE = "<script>alert(1)</script> [x](http://evil.example) @team `a` | \\e[31m";

    @TempDir
    private Path folder;

    private Shell shell;

    @BeforeEach
    void writeAManifestWithAHostileName() {
        shell = new Shell(folder);
        shell.write(
                "a b.yaml",
                "apiVersion: batch/v1beta1\nkind: CronJob\nmetadata: {name: \"" + HOSTILE + "\"}\n---\n: [\n");
    }

    @Test
    void namesStayTextInEveryFormat() {
        assertThat(scan("text")).doesNotContain("\033").contains("<U+001B>");
        assertThat(scan("html")).contains("&lt;script&gt;").doesNotContain("<script", "\033", "src=", "<link");
        assertThat(scan("markdown"))
                .contains("&lt;/script&gt; \\[x\\](http://<!---->evil.example) @<!---->team \\`a\\` \\|")
                .doesNotContain("\033");
    }

    @Test
    void sarifSatisfiesItsSchemaAndCarriesPlacesFingerprintsIgnoresAndWhatWasUnread() throws IOException {
        shell.write("upshift.yaml", "ignores: [{rule: removed-api, reason: Soon., expires: 2999-01-01}]");
        JsonNode log = Json.MAPPER.readTree(
                shell.run("scan . --to 1.36 -o sarif").expect(4).out());

        try (InputStream schema = getClass().getResourceAsStream("/schema/sarif-schema-2.1.0.json")) {
            assertThat(SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7)
                            .getSchema(schema)
                            .validate(log))
                    .isEmpty();
        }
        JsonNode result = log.at("/runs/0/results/0");
        assertThat(result.at("/locations/0/physicalLocation").toString()).contains("\"a%20b.yaml\"", "\"startLine\":1");
        assertThat(result.path("partialFingerprints")).isNotEmpty();
        assertThat(result.at("/suppressions/0/justification").asString()).isEqualTo("Soon.");
        assertThat(log.at("/runs/0/invocations/0/toolExecutionNotifications")).hasSize(1);
    }

    @Test
    void anIgnoreIsShownUntilItExpires() {
        shell.write("ok/a.yaml", Samples.OLD_JOB);
        shell.write(
                "upshift.yaml",
                "ignores: [{rule: removed-api, object: CronJob/old, reason: Being deleted., expires: 2027-01-31}]");

        assertThat(shell.run("scan ok --to 1.36 --as-of 2027-01-31").expect(0).out())
                .contains("ignored", "Until 2027-01-31: Being deleted.");
        shell.run("scan ok --to 1.36 --as-of 2027-02-01").expect(3);
    }

    @Test
    void aBaselineLetsOldFindingsPassWhereverTheyMoveInTheirFileButNotNewOnes() {
        shell.write("ok/a.yaml", Samples.OLD_JOB);
        shell.write("baseline.json", shell.run("scan ok --to 1.36 -o json").out());

        shell.write("ok/a.yaml", "# moved\n" + Samples.OLD_JOB);
        assertThat(shell.run("scan ./ok --to 1.36 --baseline baseline.json")
                        .expect(0)
                        .out())
                .contains("1 known finding");

        shell.write("ok/a.yaml", Samples.OLD_JOB + "---\n" + Samples.OLD_JOB);
        assertThat(shell.run("scan ok --to 1.36 --baseline baseline.json")
                        .expect(3)
                        .out())
                .contains("1 blocker and 1 known finding");
    }

    @Test
    void checkAndPlanGoByTheSameRules() {
        shell.withSandbox(Scenario.BASIC.spec().with(WorkloadSpec.barePod("apps", "debug")));

        assertThat(shell.run("check --sandbox box --to 1.36 -o json")
                        .expect(3)
                        .json()
                        .at("/findings/0/rule")
                        .asString())
                .isEqualTo("bare-pod");
        assertThat(shell.run("plan upgrade --sandbox box --to 1.36").expect(3).err())
                .contains("bare-pod");
        shell.run("check --sandbox box --to 1.31").expect(2);
    }

    @Test
    void aPlanIsAPageForAReview() {
        shell.withSandbox(Scenario.DEMO.spec())
                .run("plan upgrade --sandbox box --to 1.34 --strategy skew --save plan.json")
                .expect(0);

        assertThat(shell.run("show plan.json -o markdown").expect(0).out())
                .contains("| node group gpu | 1.32 |  | 1.34 |", "aws eks update-cluster-version");
        assertThat(shell.run("show plan.json -o html").expect(0).out())
                .contains("Versions by stage", "<svg", "href=\"#1.34/nodegroup/gpu\"", "id=\"1.34/nodegroup/gpu\"");
        assertThat(shell.run("show plan.json -o sarif").expect(2).error()).contains("text, json, markdown, html");
    }

    @Test
    void explainAndTheManualSayTheSameAboutEveryRule() throws IOException {
        assertThat(Path.of("docs/rules.md"))
                .as("the output of `upshift explain -o markdown`")
                .hasContent(shell.run("explain -o markdown").out());
        assertThat(shell.run("explain git-repo-volume -o json").expect(0).json().path("rules"))
                .hasSize(1);
        assertThat(shell.run("explain removed-apis").expect(2).err()).contains("Did you mean removed-api?");

        Pattern id = Pattern.compile(
                "Finding\\.(?:blocker|warning|info|of)\\(\"([a-z0-9-]+)\"|final String [A-Z_]+ = \"(?!upshift-|kube-)([a-z0-9]+(?:-[a-z0-9]+)+)\"");
        List<String> known = RuleBook.of(Catalog.bundled()).rules().stream()
                .map(RuleBook.Entry::id)
                .toList();
        assertThat(known).doesNotHaveDuplicates();
        try (Stream<Path> files = Files.walk(Path.of("src/main/java"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                String source = Files.readString(file);
                if (source.contains("import " + Finding.class.getName() + ";")) {
                    assertThat(id.matcher(source)
                                    .results()
                                    .map(found -> requireNonNullElse(found.group(1), found.group(2))))
                            .as("in %s", file)
                            .isSubsetOf(known);
                }
            }
        }
    }

    private String scan(String format) {
        return shell.run("scan . --to 1.36 -o " + format).expect(3).out();
    }

    @Test
    void theCellsOfATableWrapSoThatALongRemarkStaysOnThePage() throws IOException {
        assertThat(Files.readAllLines(Path.of("src/main/resources/dev/upshift/report/page.css")).stream()
                        .filter(rule -> rule.startsWith(".grid")))
                .isNotEmpty()
                .noneMatch(rule -> rule.contains("nowrap"));
    }
}
