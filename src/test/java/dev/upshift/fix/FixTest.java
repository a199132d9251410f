package dev.upshift.fix;

import static dev.upshift.fix.Repository.application;
import static dev.upshift.fix.Repository.helmRelease;
import static dev.upshift.fix.Repository.object;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.cli.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** What {@code fix --to} edits, and what it leaves. */
class FixTest {
    private static final String OLD = application("k", "karpenter", "1.1.1");
    private static final String NEW = application("k", "karpenter", "1.9.2");

    @TempDir
    private Path folder;

    private Shell shell;

    @BeforeEach
    void open() {
        shell = new Shell(folder);
    }

    private Shell.Ran fix(String flags) {
        return shell.run(("fix . --as-of 2026-12-30 --to 1.33 " + flags).strip());
    }

    private void assertLeft(int exit, String file, String content, String reason) {
        shell.write(file, content);
        JsonNode report = fix("--write -o json").expect(exit).json();
        assertThat(report.path("left").toString()).contains(reason);
        assertThat(report.path("edits")).isEmpty();
        assertThat(shell.read(file)).isEqualTo(content);
    }

    @Test
    void withoutWriteItOnlyPrintsADiff() {
        shell.write("my apps/k.yaml", OLD.strip());

        Shell.Ran ran = fix("").expect(0);

        assertThat(ran.out())
                .startsWith("--- a/my apps/k.yaml\t\n+++ b/my apps/k.yaml\t\n@@ -6,4 +6,4 @@\n")
                .endsWith("""
    -    targetRevision: 1.1.1 # reviewed
    \\ No newline at end of file
    +    targetRevision: 1.9.2 # reviewed
    \\ No newline at end of file
    """);
        assertThat(ran.error()).contains("must first allow iam:ListInstanceProfiles", "Add --write");
        assertThat(shell.read("my apps/k.yaml")).isEqualTo(OLD.strip());
        fix("--exit-code").expect(3);
    }

    @Test
    void theChartOfTheCrdsMovesWithItsOwnCluster() {
        shell.write("a/main.yaml", helmRelease("karpenter", "1.1.1"));
        shell.write("a/crds.yaml", helmRelease("karpenter-crd", "1.1.0"));
        shell.write(
                "b/main.yaml", helmRelease("karpenter", "1.1.1") + "  values: {controller: {image: {tag: 1.1.1}}}\n");
        shell.write("b/crds.yaml", helmRelease("karpenter-crd", "1.1.1"));

        assertThat(fix("--write").expect(3).error()).contains("controller.image.tag, which would keep the old image");
        assertThat(shell.read("a/crds.yaml") + shell.read("a/main.yaml"))
                .isEqualTo(helmRelease("karpenter-crd", "1.9.2") + helmRelease("karpenter", "1.9.2"));
        assertThat(shell.read("b/crds.yaml")).contains("1.1.1");
    }

    @ParameterizedTest
    @CsvSource({
        "cert-manager, v1.16.2, v1.17.0",
        "ingress-nginx, 4.10.1, 4.13.0",
        "aws-load-balancer-controller, 1.3.3, 3.6.0",
        "argo-cd, 7.7.3, 8.3.0"
    })
    void aChartGetsTheVersionThatInstallsTheChosenRelease(String chart, String from, String to) {
        shell.write("a.yaml", helmRelease(chart, from));

        fix("--write").expect(0);

        assertThat(shell.read("a.yaml")).isEqualTo(helmRelease(chart, to));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
   karpenter          | 1.1.x   | 0 | is the range 1.1.x
   karpenter          | 0.37.0  | 3 | It has to run 1.0.14, then 1.9.2
   karpenter          | v0.22.1 | 3 | older than any in the catalog
            cert-manager       | v1.14.0 | 3 | It has to run 1.15, then 1.16, then 1.17
   cluster-autoscaler | 9.46.0  | 0 | Move to 1.33 once the control plane is at 1.33
   """)
    void aPinThatOneEditCannotRaiseIsLeft(String chart, String version, int exit, String reason) {
        assertLeft(exit, "a.yaml", helmRelease(chart, version), reason);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
   releases:~- {chart: a/karpenter, version: &v 1.1.1}~- {chart: a/shop, version: *v} | anchor &v
   x: &v 1.1.1~releases:~- {chart: a/karpenter, version: *v}                         | is an alias
   x: &d {version: 1.1.1}~releases:~- {<<: *d, chart: a/karpenter}                   | anchor &d
   releases:~- chart: a/karpenter~  version: >-~    1.1.1                            | as a block
   releases:~- {chart: a/karpenter, version: 1.1.1}~environments: {dev: {}, prod: {}} | shared by the environment dev
   releases:~- {chart: a/karpenter, version: 1.1.1}~---~a: {{ b }~                   | not valid YAML
   """)
    void aValueThatCannotChangeAloneIsLeft(String helmfile, String reason) {
        assertLeft(3, "helmfile.yaml", helmfile.replace('~', '\n'), reason);
    }

    @Test
    void aBaseThatTwoClustersIncludeIsLeftUnlessItIsNamedAlone() {
        shell.write("base/kustomization.yaml", "resources: [k.yaml]");
        shell.write("prod/kustomization.yaml", "resources: [../base]");
        shell.write("test/kustomization.yaml", "resources: [../base/]");

        assertLeft(3, "base/k.yaml", OLD, "shared by prod, test");
        shell.run("fix base --as-of 2026-12-30 --to 1.33 --write").expect(0);
        assertThat(shell.read("base/k.yaml")).isEqualTo(NEW);
    }

    @Test
    void aFolderThatFluxAppliesToTwoClustersIsLeft() {
        for (String cluster : List.of("clusters/prod", "clusters/test")) {
            shell.write(
                    cluster + "/infra.yaml",
                    object("kustomize.toolkit.fluxcd.io/v1", "Kustomization", "{path: ./infra}"));
            shell.write(
                    cluster + "/flux-system/sync.yaml",
                    object("kustomize.toolkit.fluxcd.io/v1", "Kustomization", "{path: ./" + cluster + "}"));
        }

        assertLeft(3, "infra/scaling/k.yaml", OLD, "shared by clusters/prod, clusters/test");
    }

    @Test
    void anApplicationSetForSeveralClustersIsLeft() {
        assertLeft(
                3,
                "set.yaml",
                object(
                        "argoproj.io/v1alpha1",
                        "ApplicationSet",
                        "{generators: [{clusters: {}}], template: {spec: {destination: {server: '{{server}}'}, source: {chart: karpenter, targetRevision: 1.1.1}}}}"),
                "shared by the clusters of ApplicationSet web");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
   batch/v1beta1       | CronJob                 | {}                              | batch/v1
   autoscaling/v2beta2 | HorizontalPodAutoscaler | {}                              | autoscaling/v2
   policy/v1beta1      | PodDisruptionBudget     | {selector: {matchLabels: {a: b}}} | policy/v1
   """)
    void aRenamedApiIsRewritten(String from, String kind, String spec, String to) {
        shell.write("a.yaml", object(from, kind, spec));

        fix("--write").expect(0);

        assertThat(shell.read("a.yaml")).isEqualTo(object(to, kind, spec));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
   autoscaling/v2beta1 | HorizontalPodAutoscaler | {}             | targetAverageUtilization
   policy/v1beta1      | PodDisruptionBudget     | {selector: {}} | An empty selector
   policy/v1beta1      | PodSecurityPolicy       | {}             | has no replacement
   """)
    void anApiWhoseFieldsChangeIsLeft(String from, String kind, String spec, String reason) {
        assertLeft(3, "a.yaml", object(from, kind, spec), reason);
    }

    @Test
    void aTemplateIsLeft() {
        assertLeft(
                3,
                "chart/templates/a.yaml",
                object("batch/v1beta1", "CronJob", "{{ toYaml .Values.spec }}"),
                "template");
    }

    @Test
    void aFileKeepsItsModeAndItsLinks() throws IOException {
        Path real = shell.write("real/k.yaml", OLD);
        Files.setPosixFilePermissions(real, PosixFilePermissions.fromString("rwxr-x--x"));
        Path link = Files.createSymbolicLink(
                Files.createDirectory(folder.resolve("links")).resolve("k.yaml"), real);

        assertThat(shell.run("fix links --to 1.33 --write").expect(3).error()).contains("A symbolic link leads to it");
        assertThat(shell.run("fix links/k.yaml --as-of 2026-12-30 --to 1.33 --write")
                        .expect(0)
                        .out())
                .startsWith("--- a/real/k.yaml\n");

        assertThat(link).isSymbolicLink();
        assertThat(real).hasContent(NEW);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(real)))
                .isEqualTo("rwxr-x--x");
        assertThat(folder.resolve("real").toFile().list()).containsExactly("k.yaml");
    }

    @Test
    void aFileInAnotherEncodingIsLeft() throws IOException {
        Path file = Files.writeString(folder.resolve("k.yaml"), OLD, UTF_16);

        assertThat(fix("--write").expect(3).error()).contains("not UTF-8");
        assertThat(file).hasBinaryContent(OLD.getBytes(UTF_16));
    }

    @Test
    void anUnreadableFileIsReportedAndTheOthersAreEdited() {
        shell.write("bad.yaml", "apiVersion: [");
        shell.write("k.yaml", OLD);

        assertThat(fix("--write").expect(4).error()).contains("bad.yaml");
        assertThat(shell.read("k.yaml")).isEqualTo(NEW);
    }

    @ParameterizedTest
    @CsvSource({
        "fix ., either --to",
        "fix . --to 1.33 --plan p.json, cannot be combined",
        "fix - --to 1.33, Standard input",
        "fix gone --to 1.33, does not exist",
        "fix . --to 1.3, Did you mean 1.30",
        "fix . --to 1.33 --context c, only to --plan"
    })
    void badUsageIsExplained(String command, String message) {
        assertThat(shell.run(command).expect(2).error()).contains(message);
    }

    @Test
    void aPatchsTargetChangesWithItsObjectAndNeverAlone() {
        String patches = "patches: [{path: p.yaml, target: {group: batch, version: %s, kind: CronJob, name: 'w.*'}}]";
        assertLeft(3, "kustomization.yaml", patches.formatted("v1beta1"), "has the object that it selects");
        shell.write("job.yaml", object("batch/v1beta1", "CronJob", "{}"));

        fix("--write").expect(0);

        assertThat(shell.read("kustomization.yaml")).isEqualTo(patches.formatted("v1"));
        assertThat(shell.read("job.yaml")).isEqualTo(object("batch/v1", "CronJob", "{}"));
    }

    @Test
    void anObjectStaysIfItsPatchCannotFollow() {
        shell.write(
                "kustomization.yaml",
                "patches:\n- patch: |\n"
                        + object("batch/v1beta1", "CronJob", "{}").indent(4));

        assertLeft(
                3,
                "job.yaml",
                object("batch/v1beta1", "CronJob", "{}"),
                "has to change together with ./kustomization.yaml:3");
    }

    @Test
    void anAutoscalersTargetIsOnlyAName() {
        String spec = "{scaleTargetRef: {apiVersion: %s, kind: Deployment, name: web}}";
        shell.write(
                "a.yaml", object("autoscaling/v2", "HorizontalPodAutoscaler", spec.formatted("extensions/v1beta1")));

        fix("--write").expect(0);

        assertThat(shell.read("a.yaml")).contains(spec.formatted("apps/v1"));
    }

    @Test
    void anObjectInTerraformIsLeft() {
        assertLeft(
                3,
                "main.tf",
                "resource \"kubernetes_manifest\" \"a\" {\n manifest = { apiVersion = \"batch/v1beta1\", kind = \"CronJob\", spec = {} }\n}\n",
                "may delete and recreate");
    }
}
