package dev.upshift.manifest.pins;

import static dev.upshift.fix.Repository.application;
import static dev.upshift.fix.Repository.helmRelease;
import static dev.upshift.fix.Repository.object;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.catalog.Catalog;
import dev.upshift.cli.Shell;
import dev.upshift.manifest.Input;
import dev.upshift.manifest.Scan;
import dev.upshift.model.KubeVersion;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Where {@code scan} finds pinned versions, and how it judges them. */
class PinScanTest {
    private static final String OCI = "source.toolkit.fluxcd.io/v1";
    private static final String FLUX = "helm.toolkit.fluxcd.io/v2";

    @TempDir
    private Path folder;

    private void write(String name, String content) {
        new Shell(folder).write(name, content);
    }

    private List<String> findings() {
        return new Shell(folder)
                .run("scan . --to 1.33 -o json")
                .json()
                .path("findings")
                .valueStream()
                .filter(finding -> finding.path("rule").asString().startsWith("component-"))
                .map(finding -> "%s %s:%s %s"
                        .formatted(
                                finding.path("severity").asString(),
                                finding.at("/source/file").asString().replace("./", ""),
                                finding.at("/source/line"),
                                finding.path("summary").asString()))
                .toList();
    }

    @ParameterizedTest
    @CsvSource({
        "argo, app.yaml, 7",
        "flux, release.yaml, 9",
        "helmfile, helmfile.yaml, 2",
        "rendered, deploy.yaml, 11",
        "umbrella, Chart.yaml, 5"
    })
    void everyFormOfAnOldKarpenterBlocks(String form, String file, int line) {
        JsonNode findings = new Shell(Path.of("src/test/resources/cases/gitops-pins-old-karpenter"))
                .run("scan --to 1.33 -o json", form)
                .expect(3)
                .json()
                .path("findings");

        assertThat(findings).hasSize(1);
        assertThat(findings.at("/0/summary").asString())
                .isEqualTo("Karpenter 1.1.1 supports Kubernetes 1.25 to 1.31, not 1.33.");
        assertThat(findings.at("/0/source/file").asString()).isEqualTo(form + "/" + file);
        assertThat(findings.at("/0/source/line").asInt()).isEqualTo(line);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
   kustomization.yaml   | helmCharts: [{name: karpenter, repo: 'oci://r.example', version: 1.1.1}]
   requirements.yaml    | dependencies: [{name: karpenter, repository: 'oci://r.example', version: 1.1.1}]
   helmfile.yaml        | templates: {base: {chart: aws/karpenter, version: 1.1.1}}~releases: [{name: k, inherit: [{template: base}]}]
   main.tf              | resource "helm_release" "k" {~ chart = "karpenter"~ version = "1.1.1"~}
   helmfile.yaml        | releases:~- chart: aws/karpenter~  version: 1.1.1~  installed: {{ .Values.on }}
            helmfile.yaml.gotmpl | releases:~- chart: aws/karpenter~  version: 1.1.1~  installed: {{ .Values.on }}
            merged.yaml          | {apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, spec: {generators: [{merge: {generators: [{clusters: {values: {c: karpenter, v: 1.9.2}}}, {clusters: {values: {v: 1.1.1}}}]}}], template: {spec: {source: {chart: '{{values.folder}}/{{values.c}}', targetRevision: '{{values.v}}'}}}}}
            addons.tf            | module "addons" {~ karpenter = { chart_version = "1.1.1" }~}
            main.tf.json         | {"resource": {"helm_release": {"k": {"chart": "karpenter", "version": "1.1.1"}}}}
   oci.yaml             | {apiVersion: source.toolkit.fluxcd.io/v1, kind: OCIRepository, spec: {url: 'oci://r.example/karpenter', ref: {tag: 1.1.1}}}
   oci.yaml             | {apiVersion: argoproj.io/v1alpha1, kind: Application, spec: {sources: [{repoURL: 'oci://r.example/karpenter', targetRevision: 1.1.1}]}}
   set.yaml             | {apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, spec: {generators: [{list: {elements: [{c: karpenter, v: 1.1.1}, {c: karpenter, v: 1.9.2}]}}], template: {spec: {source: {chart: '{{.c}}', targetRevision: '{{ .v }}'}}}}}
   """)
    void otherFormsBlockToo(String file, String content) {
        write(file, content.replace('~', '\n'));

        assertThat(findings())
                .singleElement()
                .asString()
                .startsWith("blocker " + file)
                .contains("Karpenter 1.1.1 supports");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
   ingress-nginx                | 4.9.1     | warning | ingress-nginx 1.9 supports Kubernetes 1.25 to 1.29
   cluster-autoscaler           | 9.46.6    | warning | Cluster Autoscaler 1.32 supports Kubernetes 1.32, not 1.33
   aws-load-balancer-controller | 1.3.3     | warning | Controller 2.3.3 supports Kubernetes 1.16 to 1.21
   cert-manager                 | v1.14.5   | warning | cert-manager 1.14.5 supports
   karpenter                    | v0.22.1   | warning | Karpenter 0.22.1 is older than any release in the catalog
   karpenter                    | 1.1.x     | warning | is the range 1.1.x
   karpenter                    | 1.1       | warning | is the range 1.1
   karpenter                    | ${PINNED} | warning | is computed
   ingress-nginx                | 9.0.0     | warning | does not say which release version 9.0.0
   velero                       | ^8.0.0    | info    | is the range
   """)
    void aChartsVersionIsTranslatedOrSaidToBeUnknown(String chart, String version, String severity, String summary) {
        write("a.yaml", application("a", chart, version));

        assertThat(findings())
                .singleElement()
                .asString()
                .startsWith(severity + " a.yaml:9")
                .contains(summary);
    }

    @Test
    void supportedReleasesAndOtherChartsGiveNothing() {
        write(
                "a.yaml",
                String.join(
                        "---\n",
                        application("a", "karpenter", "1.9.2"),
                        helmRelease("cluster-autoscaler", "9.51.0"),
                        helmRelease("shop", "'*'")));
        write(
                "b.yaml",
                object(
                        "argoproj.io/v1alpha1",
                        "Application",
                        "{source: {repoURL: 'https://git.example/karpenter', path: karpenter, targetRevision: 1.1.1}}"));

        assertThat(findings()).isEmpty();
    }

    @Test
    void anImageTagInTheValuesCountsBeforeTheChart() {
        write("new.yaml", helmRelease("cluster-autoscaler", "9.37.0") + "  values: {image: {tag: v1.33.1}}\n");
        write(
                "old.yaml",
                application("k", "karpenter", "1.9.2")
                        + "    helm: {values: \"controller:\\n  image: {tag: 1.1.1}\"}\n");

        assertThat(findings()).singleElement().asString().startsWith("blocker old.yaml");
    }

    @Test
    void aChartRefLeadsToTheNearestRepositoryOfThatName() {
        for (String cluster : List.of("new", "old")) {
            write(
                    cluster + "/release.yaml",
                    object(FLUX, "HelmRelease", "{chartRef: {kind: OCIRepository, name: web}}"));
            write(
                    cluster + "/source.yaml",
                    object(
                            OCI,
                            "OCIRepository",
                            "{url: 'oci://r.example/karpenter', ref: {tag: %s}}"
                                    .formatted(cluster.equals("old") ? "1.1.1" : "1.9.2")));
        }

        assertThat(findings()).singleElement().asString().startsWith("blocker old/source.yaml:4");
    }

    @Test
    void aPatchGivesTheVersionOfAHelmReleaseInAnotherFile() {
        write(
                "base/release.yaml",
                object(
                        FLUX,
                        "HelmRelease",
                        "{chart: {spec: {chart: karpenter, sourceRef: {kind: HelmRepository, name: aws}}}}"));
        write("prod/patch.yaml", object(FLUX, "HelmRelease", "{chart: {spec: {version: 1.1.1}}}"));

        assertThat(findings()).singleElement().asString().startsWith("blocker prod/patch.yaml:4");
    }

    @Test
    void aChartThatSomeoneElsePublishesHasOtherNumbers() {
        write("release.yaml", helmRelease("cert-manager", "1.14.5"));
        write(
                "source.yaml",
                object(OCI, "HelmRepository", "{url: 'oci://r.example/bitnamicharts'}")
                        .replace("web", "upstream"));

        assertThat(findings()).singleElement().asString().contains("is unknown");
    }

    @Test
    void aTerraformVariableIsUnknown() {
        write("main.tf", "resource \"helm_release\" \"k\" {\n chart = \"karpenter\"\n version = var.karpenter\n}\n");

        assertThat(findings())
                .singleElement()
                .asString()
                .startsWith("warning main.tf:3")
                .contains("comes from var.karpenter");
    }

    @Test
    void renderedOutputAddsOnlyThePinsThatNoFileHas() {
        String workload = object(
                "apps/v1",
                "Deployment",
                "{template: {spec: {containers: [{image: 'r.example/karpenter/controller:%s'}]}}}");
        Input file = new Input(
                "base/k.yaml",
                Input.Origin.NAMED,
                () -> workload.formatted("1.1.1").getBytes(UTF_8));
        Input rendered = new Input(
                "prod",
                Input.Origin.RENDERED,
                () -> (workload.formatted("1.1.1") + "---\n" + workload.formatted("1.2.0")).getBytes(UTF_8));

        assertThat(Scan.of(List.of(file, rendered), Catalog.bundled(), KubeVersion.parse("1.33"))
                        .pins()
                        .versions())
                .extracting(pin -> pin.version().file() + ":" + pin.version().line())
                .containsExactly("base/k.yaml:4", "prod:1");
    }
}
