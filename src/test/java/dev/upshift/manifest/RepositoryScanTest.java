package dev.upshift.manifest;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.cli.Shell;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** What is written inside something else. Each finding is given as its severity, rule and line. */
@Tag("slow")
class RepositoryScanTest {
    private static final String OLD_JOB = "{apiVersion: batch/v1beta1, kind: CronJob, metadata: {name: old}}";

    @TempDir
    private Path folder;

    private Shell shell;

    @BeforeEach
    void openShell() {
        shell = new Shell(folder);
        shell.write("ns.yaml", "apiVersion: v1\nkind: Namespace\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        extraObjects: [JOB]                                                                  | blocker removed-api 1
        web: {extraManifests: {job: 'JOB'}}                                                  | blocker removed-api 1
        examples: [JOB]                                                                      | warning removed-api 1
        {apiVersion: v1, kind: ConfigMap, data: {job.yaml: 'JOB'}}                           | warning removed-api 1
        podDisruptionBudget: {apiVersion: policy/v1beta1}                                    | warning stale-api-reference 1
        patchesStrategicMerge: ['JOB']                                                       | blocker removed-api 1
        patches: [{target: {kind: CronJob}, patch: 'JOB'}]                                   |
        patches: [{patch: '{$patch: delete, apiVersion: batch/v1beta1, kind: CronJob, metadata: {}}'}] |
        {$patch: delete, apiVersion: batch/v1beta1, kind: CronJob}                           |
        patchesJson6902: [{target: {version: v1beta1, kind: CronJob}, path: p.json}]         | warning stale-api-reference 1
        patches: [{target: {group: batch, version: v1beta1}, patch: '[]'}]                   | warning stale-api-reference 1
        replacements: [{targets: [{select: {group: batch, version: v1beta1, kind: CronJob}}]}] | warning stale-api-reference 1
        patches: [{target: {version: v1beta1, kind: CronJob}, patch: '[{op: replace, path: /apiVersion, value: batch/v1}]'}] |
        patches: [{target: {kind: CronJob}, patch: '[{op: replace, path: /apiVersion, value: batch/v1beta1}]'}] | blocker removed-api 1
        {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, spec: {scaleTargetRef: {apiVersion: extensions/v1beta1, kind: Deployment}}} | blocker stale-api-reference 1
        {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, spec: {scaleTargetRef: {apiVersion: apps/v1beta2, kind: Deployment}}} | warning stale-api-reference 1
        {apiVersion: v1, kind: Event, involvedObject: {apiVersion: batch/v1beta1, kind: CronJob}} |
        helmCharts: [{name: web, kubeVersion: 1.24.0}]                                       | warning version-in-file 1
        {apiVersion: eksctl.io/v1alpha5, kind: ClusterConfig, metadata: {version: 1.30}}     | info version-in-file 1
        {apiVersion: eksctl.io/v1alpha5, kind: ClusterConfig, nodeGroups: [{amiFamily: AmazonLinux2}]} | blocker amazon-linux-2 1
        """)
    void onlyWhatIsCertainToBreakBlocks(String yaml, @Nullable String expected) {
        assertThat(scan("a.yaml", yaml.replace("JOB", OLD_JOB))).isEqualTo(requireNonNullElse(expected, ""));
    }

    @Test
    void aManifestInAStringInAStringKeepsItsLine() {
        assertThat(scan("app.yaml", """
            apiVersion: argoproj.io/v1alpha1
            kind: Application
            spec:
              source:
                helm:
                  values: |
                    extraDeploy:
                      - |
                        kind: CronJob
                        apiVersion: batch/v1beta1
                        metadata:
                          name: x-{{ .Release.Name }}
            """)).isEqualTo("blocker removed-api 10");
    }

    @Test
    void terraformIsReadInEachOfItsForms() {
        shell.write("pool.tftpl", "%{ for n in names ~}\napiVersion: batch/v1beta1\nkind: CronJob\n%{ endfor ~}\n");
        shell.write("z.tf.json", "{\"resource\": {\"kubernetes_ingress\": {\n\"web\": {}}}}");
        shell.write(".terraform/modules/example/main.tf", "resource \"kubernetes_cron_job\" \"a\" {}");

        assertThat(scan("main.tf", """
            resource "kubernetes_manifest" "a" {
              manifest = { "apiVersion" = "batch/v1beta1", kind = "CronJob", metadata = { name = var.name } }
            }
            resource "helm_release" "b" {
              values = [yamlencode({ extraObjects = [{ apiVersion = "batch/v1beta1", kind = "CronJob", spec = {} }] })]
            }
            resource "kubernetes_horizontal_pod_autoscaler" "v1" {}
            resource "kubernetes_horizontal_pod_autoscaler" "beta" {
              spec {
                dynamic "metric" {}
              }
            }
            resource "kubernetes_cron_job" "off" { count = 0 }
            module "eks" {
              source = "terraform-aws-modules/eks/aws"
              version = "20.0.0"
              cluster_version = "1.32"
              eks_managed_node_groups = { old = { ami_type = "AL2_x86_64" } }
            }
            """))
                .isEqualTo(
                        "blocker removed-api 2; blocker removed-api 5; blocker removed-api 8; info version-in-file 17; blocker amazon-linux-2 18; blocker removed-api 2; blocker removed-api 2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
        .Capabilities.APIVersions.Has "policy/v1/PodDisruptionBudget"                 ;
        semverCompare ">=1.21-0" $.Capabilities.KubeVersion.GitVersion                ;
        $version | semverCompare ">= 1.21"                                            ;
        ge (int .Capabilities.KubeVersion.Minor) 21                                   ;
        or .Values.new (not (.Capabilities.APIVersions.Has "policy/v1beta1"))         ;
        semverCompare "<1.21-0" .Capabilities.KubeVersion.Version                     ; blocker removed-api 5
        and .Values.new (.Capabilities.APIVersions.Has "policy/v1")                   ; blocker removed-api 5
        .Values.new                                                                   ; blocker removed-api 5
        include "common.capabilities.isNew" .                                         ; warning removed-api 5
        """)
    void aFallbackCountsOnlyIfTheTargetCanTakeIt(String condition, @Nullable String expected) {
        assertThat(scan("templates/pdb.yaml", """
            {{- $version := .Capabilities.KubeVersion.Version }}
            {{- if CONDITION }}
            apiVersion: policy/v1
            {{- else }}
            apiVersion: policy/v1beta1
            {{- end }}
            kind: PodDisruptionBudget
            """.replace("CONDITION", condition)))
                .isEqualTo(requireNonNullElse(expected, ""));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
    .Capabilities.APIVersions.Has "policy/v1"                 ;
    semverCompare "<1.21-0" (include "web.kubeVersion" .)     ; blocker removed-api 1
    .Values.new                                               ; warning removed-api 1
    """)
    void aHelperIsFollowedWithinItsOwnChart(String condition, @Nullable String expected) {
        shell.write("other/templates/_helpers.tpl", "{{ define \"pdb\" }}policy/v1beta1{{ end }}");
        shell.write("web/templates/_helpers.tpl", """
        {{- define "pdb" -}}
        {{- if .Values.override -}}
        {{- .Values.override -}}
        {{- else if CONDITION -}}
        {{- print "policy/v1" -}}
        {{- else -}}
        policy/v1beta1
        {{- end -}}
        {{- end -}}
        """.replace("CONDITION", condition));

        assertThat(scan("web/templates/pdb.yaml", "apiVersion: {{ include \"pdb\" . }}\nkind: PodDisruptionBudget\n"))
                .isEqualTo(requireNonNullElse(expected, ""));
        assertThat(scan(
                        "web/templates/pdb.yaml",
                        "{{ $api := include \"pdb\" . }}\napiVersion: {{ $api }}\nkind: PodDisruptionBudget\n"))
                .isEqualTo(requireNonNullElse(expected, "").replace('1', '2'));
    }

    @Test
    void aConditionHoldsWithinALineAndAcrossDocuments() {
        assertThat(scan("templates/all.yaml", """
            apiVersion: {{ if .Capabilities.APIVersions.Has "batch/v1" }}batch/v1{{ else }}batch/v1beta1{{ end }}
            kind: CronJob
            {{- if .Capabilities.APIVersions.Has "policy/v1beta1/PodSecurityPolicy" }}
            ---
            apiVersion: policy/v1beta1
            kind: PodSecurityPolicy
            ---
            {{- end }}
            """)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
        >=1.19.0-0             ;
        ^1.20                  ;
        1.30 - 1.33            ;
        <=1.33                 ;
        ~1.31 || 1.33.x        ;
        not a range            ;
        >= 1.25.0-0 < 1.33.0-0 ; blocker chart-kube-version 2
        ~1.32.1                ; blocker chart-kube-version 2
        >1.33                  ; warning chart-kube-version 2
        """)
    void aChartsRangeIsJudgedUnlessItIsASubcharts(String range, @Nullable String expected) {
        shell.write("web/charts/sub/Chart.yaml", "name: sub\nkubeVersion: <1.20\n");

        assertThat(scan("web/Chart.yaml", "name: web\nkubeVersion: '" + range + "'\n"))
                .isEqualTo(requireNonNullElse(expected, ""));
    }

    @Test
    void theFixSaysWhenFieldsChangeAndTheSummaryWhatWasNotRead() {
        shell.write("job.yaml", OLD_JOB);
        shell.write("hpa.yaml", "apiVersion: autoscaling/v2beta1\nkind: HorizontalPodAutoscaler\n");
        List.of("a.md", "b.md", "app.jsonnet").forEach(name -> shell.write(name, ""));

        assertThat(shell.run("scan . --to 1.33 -o json").json().path("findings").findValuesAsString("fix"))
                .satisfiesExactly(
                        hpa -> assertThat(hpa)
                                .startsWith("Use autoscaling/v2. Fields change as well")
                                .contains("targetAverageUtilization"),
                        job -> assertThat(job).isEqualTo("Use batch/v1."));
        assertThat(shell.run("scan . --to 1.33").out())
                .containsIgnoringWhitespaces("Did not read 3 other files (1 .jsonnet, 2 .md).");
    }

    @Test
    void aBrokenLastAppliedAnnotationNamesItsObject() {
        shell.write(
                "a.yaml",
                "{apiVersion: v1, kind: Pod, metadata: {name: web, annotations: {kubectl.kubernetes.io/last-applied-configuration: CANARY}}}");

        assertThat(shell.run("scan . --to 1.33 -o json").expect(4).out())
                .contains("annotation of Pod web is not valid JSON")
                .doesNotContain("CANARY");
    }

    private String scan(String file, String text) {
        shell.write(file, text);
        JsonNode result = shell.run("scan . --to 1.33 -o json").json();
        assertThat(result.path("unread")).isEmpty();
        return result.path("findings")
                .valueStream()
                .map(finding -> Stream.of("/severity", "/rule", "/source/line")
                        .map(field -> finding.at(field).asString())
                        .collect(joining(" ")))
                .collect(joining("; "));
    }
}
