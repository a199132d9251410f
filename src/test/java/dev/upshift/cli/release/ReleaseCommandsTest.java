package dev.upshift.cli.release;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.cli.Shell;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReleaseCommandsTest {
    private static final String CHANGELOG = """
            # Changelog
            ## [Unreleased]
            ### Added
            - Not out yet.
            ## [1.10.0] - 2026-03-01
            ### Fixes
            * Second <script>alert(1)</script> fix, see [the issue] and [this](javascript:alert(1)).
            ### ⚠️ **Breaking change**
            - Drops a_flag.
              - And its alias.

              ```sh
              ## [1.9.5] is no heading
              ```
            ## v1.8.1 (a backport)
            - Too old.
            ## [1.9.1] - 2026-02-01
            <!-- a note to editors -->
            ### Fixed
            - First fix, which rolls all nodes.
            ### Added
            - Needs a new IAM action. ![x](https://example.com/x.png)
            ## [1.9.0] - 2026-01-01
            - Had already.

            [the issue]: https://example.com/1
            [1.10.0]: https://example.com/web/compare/v1.9.1...v1.10.0
            """;

    private Shell shell;

    @BeforeEach
    void openAShell(@TempDir Path folder) {
        shell = new Shell(folder);
    }

    private void manifest(String file, String kubernetes, String... apps) {
        shell.write(
                file,
                "kind: Release\nspec:\n  state: active\n  components: [{name: kubernetes, version: " + kubernetes
                        + "}]\n  apps:\n"
                        + Stream.of(apps)
                                .map(app -> "  - {name: " + app.replace(" ", ", catalog: x, version: ") + "}\n")
                                .collect(Collectors.joining()));
    }

    private List<String> changes(String operands) {
        return shell.run("release diff -o json " + operands)
                .expect(0)
                .json()
                .path("changes")
                .valueStream()
                .map(change -> Stream.of("name", "from", "to", "type")
                        .map(field -> change.path(field).asString("-"))
                        .collect(Collectors.joining(" ")))
                .toList();
    }

    @Test
    void onlyWhatDiffersIsListedAndAsItWasWritten() {
        manifest("a.yaml", "1.30", "same v1.0.0", "gone 1.0", "down 2.10", "up 1.31.2-gs2", "odd main");
        manifest("b.yaml", "1.31", "same 1.0.0", "new v0.1.0", "down 2.9", "up 1.31.2-gs10", "odd 1.0");

        assertThat(changes("a.yaml b.yaml"))
                .containsExactly(
                        "kubernetes 1.30 1.31 upgraded",
                        "down 2.10 2.9 downgraded",
                        "gone 1.0 - removed",
                        "new - v0.1.0 added",
                        "odd main 1.0 changed",
                        "up 1.31.2-gs2 1.31.2-gs10 upgraded");
        assertThat(changes("a.yaml a.yaml")).isEmpty();
    }

    @Test
    void notesMergeTheEntriesBetweenAndSayWhatIsMissing() {
        manifest("a.yaml", "1.31.1", "web 1.9.0", "bare 1.0.0", "gappy 1.0.0");
        manifest("b.yaml", "1.32.0", "web 1.10.0", "bare 1.1.0", "gappy 1.2.0");
        shell.write("logs/web/CHANGELOG.md", CHANGELOG.replace("\n", "\r\n"));
        shell.write("logs/gappy/CHANGELOG.md", "## 1.1.0\n- Between.\n## 1.0.0\n");

        String notes = shell.run("release diff a.yaml b.yaml --changelogs logs")
                .expect(0)
                .out();
        String html = shell.run("release diff a.yaml b.yaml --changelogs logs -o html")
                .expect(0)
                .out();

        assertThat(notes)
                .containsSubsequence(
                        "### Changes that replace nodes",
                        "rolls all nodes",
                        "### Breaking changes",
                        "flowcontrol.apiserver.k8s.io/v1beta3",
                        "Drops a_flag",
                        "### IAM",
                        "a new IAM action",
                        "## Components",
                        "## Apps",
                        "no changelog for bare",
                        "Version 1.2.0 is missing",
                        "- Between.",
                        "### web [1.9.0...1.10.0](https://example.com/web/compare/v1.9.0...v1.10.0)",
                        "#### Breaking changes",
                        "- Drops a_flag.\n  - And its alias.",
                        "  ## [1.9.5] is no heading",
                        "#### Added",
                        "#### Fixed",
                        "- Second",
                        "[the issue](https://example.com/1)",
                        "- First fix")
                .doesNotContain("Not out yet", "Too old", "Had already", "editors", " <script>");
        assertThat(html)
                .contains("&lt;script&gt;", "href=\"https://example.com/1\"")
                .doesNotContain("<script", "<img", "href=\"javascript");
        assertThat(shell.run("release diff b.yaml a.yaml --changelogs logs").out())
                .containsSubsequence("undoes what follows", "First fix");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                                              | has no kind
            'kind: Deployment'                                              | its kind is 'Deployment'
            'kind: release-file~adons: {}'                                  | :2: Unknown key 'adons'
            'kind: release-file~formatVersion: 2~later: 1'                  | from a newer Upshift
            'kind: release-file~kubernetes: new'                            | is not a Kubernetes version
            'kind: Release~spec:~  apps: [{name: a}]'                       | has no 'version'
            'kind: Release~spec:~  apps:~  - {name: a, version: 1}~  - {name: a, version: 2}' | :5: a is listed twice
            """)
    void aBadFileIsRefusedWithItsLine(String text, String message) {
        shell.write("bad.yaml", text.replace('~', '\n'));

        assertThat(shell.run("release diff bad.yaml bad.yaml").expect(2).error())
                .contains(message);
    }

    @Test
    void whatPassedStagingIsWhatProductionGets() {
        for (String name : List.of("staging", "prod")) {
            shell.run("sandbox create --scenario controllers " + name).expect(0);
        }
        shell.write("latest.yaml", "addons: {builds: latest}");
        shell.run("plan upgrade --sandbox staging --to 1.33 --config latest.yaml --save up.json")
                .expect(0);
        shell.run("apply up.json --yes").expect(0);
        shell.run("plan controller --sandbox staging --name aws-load-balancer-controller --to 2.13 --save alb.json")
                .expect(0);
        shell.run("apply alb.json --yes").expect(0);
        shell.run("release export --sandbox staging --save v2.yaml").expect(0);
        shell.run("snapshot --sandbox prod --save prod.json").expect(0);

        assertThat(shell.run("release export --sandbox staging").out())
                .isEqualTo(shell.read("v2.yaml"))
                .contains("kubernetes: \"1.33\"", "karpenter: ");
        List<String> due = changes("prod.json v2.yaml");
        assertThat(shell.run("verify --sandbox prod --release v2.yaml")
                        .expect(3)
                        .out())
                .contains("release-drift");
        shell.run("plan upgrade --sandbox prod --release v2.yaml --save prod-plan.json")
                .expect(0);
        assertThat(shell.run("show prod-plan.json --notes -o json").json().path("changes"))
                .hasSameSizeAs(due)
                .hasSizeGreaterThan(4);
        shell.run("apply prod-plan.json --yes").expect(0);

        assertThat(changes("prod staging")).isEmpty();
        assertThat(shell.run("verify --sandbox prod --release v2.yaml -o json")
                        .expect(0)
                        .json()
                        .path("findings"))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"lockstep", "offline"})
    void aReleaseMayChangeNothingButTheNodeImage(String strategy) {
        shell.run("sandbox create box").expect(0);
        shell.write(
                "next.yaml",
                shell.run("release export --sandbox box")
                        .out()
                        .replaceFirst("1\\.32\\.\\d+-\\d{8}", "1.32.99-20990101"));

        shell.run("plan upgrade --sandbox box --release next.yaml --save plan.json --strategy " + strategy)
                .expect(0);
        shell.run("apply plan.json --yes").expect(0);

        shell.run("verify --sandbox box --release next.yaml").expect(0);
    }

    @Test
    void whatAPlanCannotDeliverIsSaid() {
        shell.run("sandbox create box").expect(0);
        shell.write("old.yaml", "kind: release-file\nkubernetes: 1.33\naddons: {coredns: v1.8.0-eksbuild.1}");
        shell.write("more.yaml", "kind: release-file\nkubernetes: 1.33\napps: {grafana: 8.0.0}");

        assertThat(shell.run("plan upgrade --sandbox box --release old.yaml")
                        .expect(3)
                        .error())
                .contains("release-behind");
        assertThat(shell.run("plan upgrade --sandbox box --release more.yaml")
                        .expect(0)
                        .out())
                .contains("release-drift", "grafana");
        assertThat(shell.run("plan upgrade --sandbox box --release more.yaml --to 1.34")
                        .expect(2)
                        .error())
                .contains("pins Kubernetes 1.33");
    }
}
