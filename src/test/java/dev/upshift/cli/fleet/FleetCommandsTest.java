package dev.upshift.cli.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.cli.Shell;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.SandboxDirectory;
import dev.upshift.sandbox.spec.BudgetSpec;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.Timings;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

class FleetCommandsTest {
    private static final String FLEET = """
            waves:
            - name: staging
              soak: %s
              clusters: [{sandbox: ../staging}]
            - name: prod
              clusters: [{sandbox: ../prod-a}, {sandbox: ../prod-b}]
            """;

    @TempDir
    private Path folder;

    private Shell shell;

    @BeforeEach
    void makeTheFleet() {
        shell = new Shell(folder);
        Stream.of("staging", "prod-a", "prod-b").forEach(name -> sandbox(name, shop()));
        shell.write("fleets/all.yaml", FLEET.formatted("0s"));
    }

    private static ClusterSpec shop() {
        return ClusterSpec.cluster("shop", "1.32")
                .with(GroupSpec.named("general").nodes(2))
                .timings(Timings.BRISK);
    }

    private void sandbox(String name, ClusterSpec spec) {
        folder.resolve(name).resolve("sandbox.json").toFile().delete();
        SandboxDirectory.create(folder.resolve(name), Sandbox.of(spec));
    }

    private String versions() {
        return shell.run("fleet status fleets/all.yaml -o json")
                .json()
                .path("clusters")
                .valueStream()
                .map(row ->
                        row.path("name").asString() + " " + row.path("version").asString("unknown"))
                .collect(Collectors.joining(", "));
    }

    @Test
    void statusReadsTheRestWhenOneIsUnreachable() {
        sandbox(
                "prod-a",
                ClusterSpec.cluster("shop", "1.34").with(GroupSpec.named("old").version("1.32")));
        folder.resolve("prod-b/sandbox.json").toFile().delete();

        JsonNode status = shell.run("fleet status fleets/all.yaml -o json --as-of 2026-06-01")
                .expect(4)
                .json();

        assertThat(versions()).isEqualTo("staging 1.32, prod-a 1.34, prod-b unknown");
        assertThat(status.path("clusters").findValuesAsString("support"))
                .containsExactly("extended", "standard", "unknown");
        assertThat(status.at("/clusters/1/skew").asInt()).isEqualTo(2);
        assertThat(status.at("/totals/extendedSupportPerMonth").asInt()).isEqualTo(365);
        assertThat(shell.run("fleet status fleets/all.yaml -o html").out()).contains("<td>prod-b</td>", "no sandbox");
        shell.run("fleet plan fleets/all.yaml --to 1.34 --save camp").expect(4);
        assertThat(shell.run("fleet apply camp --yes").expect(3).error()).contains("no plan for prod-b");
    }

    @Test
    void healthChecksAreTriedOnEveryCluster() {
        shell.write("upshift.yaml", "health: {checks: [{name: alarms, cloudwatch: {prefix: shop}}]}");

        assertThat(shell.run("fleet check fleets/all.yaml -o json")
                        .expect(3)
                        .json()
                        .path("findings"))
                .filteredOn(finding -> finding.path("rule").asString().equals("health-check"))
                .singleElement()
                .extracting(finding -> finding.path("clusters").size())
                .isEqualTo(3);
    }

    @Test
    void oneFixShowsOnce() {
        Stream.of("prod-a", "prod-b")
                .forEach(name -> sandbox(
                        name,
                        shop().with(WorkloadSpec.deployment("shop", "web").replicas(2))
                                .with(BudgetSpec.named("shop", "web").minAvailable("2"))));

        assertThat(shell.run("fleet check fleets/all.yaml -o json")
                        .expect(3)
                        .json()
                        .path("findings"))
                .filteredOn(finding -> finding.path("rule").asString().equals("budget-never-allows"))
                .singleElement()
                .extracting(finding -> finding.path("clusters").toString())
                .isEqualTo("[\"prod-a\",\"prod-b\"]");
    }

    @Test
    void wavesGoInOrderOneStageAtATimeAndASoakPauses() {
        shell.write("fleets/all.yaml", FLEET.formatted("24h"));
        shell.run("fleet plan fleets/all.yaml --to 1.34 --save camp").expect(0);
        shell.run("fleet apply camp").expect(2);
        shell.run("fleet apply camp --dry-run").expect(0);
        shell.run("fleet apply camp --yes --expect-digest 000000000000").expect(3);

        shell.run("fleet apply camp --yes").expect(5);
        assertThat(versions()).isEqualTo("staging 1.33, prod-a 1.32, prod-b 1.32");
        assertThat(shell.run("fleet apply camp --yes --all-stages").expect(5).out())
                .contains("soaks until");
        shell.run("fleet apply camp --yes --all-stages").expect(5);
        assertThat(versions()).isEqualTo("staging 1.34, prod-a 1.32, prod-b 1.32");
        assertThat(shell.run("fleet plan fleets/all.yaml --to 1.35 --save camp")
                        .expect(2)
                        .error())
                .contains("has already started");

        shell.write(
                "camp/staging.soak.json",
                shell.read("camp/staging.soak.json").replaceFirst("\"since\": \"\\d{4}", "\"since\": \"2001"));
        List<JsonNode> lines = shell.run("fleet apply camp --yes --all-stages --parallel 2 -o json")
                .expect(0)
                .jsonLines();
        assertThat(lines.stream().map(line -> line.path("cluster").asString("")).distinct())
                .containsExactlyInAnyOrder("prod-a", "prod-b", "");
        assertThat(versions()).isEqualTo("staging 1.34, prod-a 1.34, prod-b 1.34");
        shell.run("fleet apply camp --yes").expect(0);
    }

    @Test
    void aFailureStartsNothingNewAndAWaveMustStillVerify() {
        shell.write(
                "upshift.yaml",
                "timeouts: {settle: 1s}\nhooks: [{name: smoke, when: verify, command: [test, '!', -e, "
                        + folder.resolve("broken") + "]}]");
        shell.write("fleets/all.yaml", FLEET.formatted("1h"));
        shell.run("fleet plan fleets/all.yaml --to 1.33 --save camp").expect(0);
        shell.run("fleet apply camp --yes").expect(5);
        shell.write(
                "camp/staging.soak.json",
                shell.read("camp/staging.soak.json").replaceFirst("\"since\": \"\\d{4}", "\"since\": \"2001"));

        Path broken = shell.write("broken", "");
        assertThat(shell.run("fleet apply camp --yes").expect(3).out()).contains("failed verification");
        broken.toFile().delete();
        sandbox("prod-a", shop().with(GroupSpec.named("unplanned")));
        shell.run("fleet apply camp --yes").expect(3);

        assertThat(versions()).isEqualTo("staging 1.33, prod-a 1.32, prod-b 1.32");
    }

    @Test
    void clustersThatAreThereAlreadyHoldNothingUp() {
        sandbox("staging", ClusterSpec.cluster("shop", "1.34").with(GroupSpec.named("general")));
        sandbox("prod-a", ClusterSpec.cluster("shop", "1.33").with(GroupSpec.named("general")));

        shell.run("fleet plan fleets/all.yaml --to 1.33 --save camp").expect(0);
        shell.run("fleet apply camp --yes").expect(0);

        assertThat(versions()).isEqualTo("staging 1.34, prod-a 1.33, prod-b 1.33");
    }

    @Test
    void eachJobWaitsForThoseBeforeIt() {
        shell.write("fleets/all.yaml", FLEET.formatted("2h"));
        shell.run("fleet plan fleets/all.yaml --to 1.33 --save camp").expect(0);

        Shell.Ran ran = shell.run("fleet jobs camp").expect(0);

        List<String> jobs = Stream.of(ran.out().split("(?m)^---$"))
                .map(YAMLMapper.shared()::readTree)
                .filter(object -> object.path("kind").asString().equals("Job"))
                .map(job -> job.at("/metadata/name").asString() + ":"
                        + job.at("/spec/template/spec/initContainers")
                                .valueStream()
                                .map(container -> " "
                                        + container
                                                .path("args")
                                                .get(container.path("args").size() - 1)
                                                .asString())
                                .collect(Collectors.joining()))
                .map(line -> line.replaceAll("-[0-9a-f]{8}", ""))
                .toList();
        assertThat(jobs)
                .containsExactly(
                        "apply-staging:",
                        "verify-staging: job/apply-staging 7200",
                        "apply-prod-a: job/verify-staging",
                        "apply-prod-b: job/apply-prod-a");
        assertThat(ran.error()).contains("staging is a sandbox");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            'waves:~- name: a~  clusters:~  - sandbox: x~  - sandbox: ./x'                  | :5: Duplicate cluster
            'waves:~- {name: a, clusters: [&c {cluster: s, region: eu-west-1}]}~- name: b~  clusters:~  - {cluster: s, region: eu-west-1}' | :5: Duplicate cluster
            'waves:~- name: a~  soke: 1h'                                                   | :3: Unknown key 'soke'
            'waves:~- name: a~  soak: a day~  clusters: [{sandbox: x}]'                     | :3: In waves[0].soak
            'waves:~- name: a~  clusters: [{cluster: s}]'                                   | has no 'region'
            'waves:~- name: a~  clusters: [{cluster: s, sandbox: x}]'                       | exactly one of
            'waves:~- name: a~  clusters:~  - sandbox: x~    profile: p'                    | :5: waves[0].clusters[0].profile does not apply
            'waves:~- name: a~  clusters:~  - {sandbox: x, name: n}~  - {sandbox: y, name: N}' | :5: Two clusters are named 'N'
            'waves:~- name: a~  clusters: []'                                               | is empty
            'waves:~- name: ../a~  clusters: [{sandbox: x}]'                                | :2: waves[0].name must be
            ''                                                                              | has no 'waves'
            """)
    void aBadFleetFileIsRefusedWithItsLine(String text, String message) {
        shell.write("bad.yaml", text.replace('~', '\n'));

        assertThat(shell.run("fleet status bad.yaml").expect(2).error()).contains(message);
    }
}
