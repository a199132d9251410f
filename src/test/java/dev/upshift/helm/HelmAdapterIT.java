package dev.upshift.helm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.lab.ChartRepository;
import dev.upshift.lab.cluster.Api;
import dev.upshift.lab.cluster.Await;
import dev.upshift.lab.cluster.ControlPlane;
import dev.upshift.lab.cluster.Programs;
import dev.upshift.lab.cluster.YamlTemplates;
import dev.upshift.manifest.HelmStorage;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Source;
import dev.upshift.model.Version;
import dev.upshift.model.controller.Chart;
import dev.upshift.model.controller.ReleaseHistory;
import dev.upshift.model.controller.Reproduction;
import dev.upshift.model.controller.StoredRelease;
import dev.upshift.port.BackgroundCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Compares and upgrades releases with a real helm, on a real API server. */
class HelmAdapterIT {
    private static final String ACCOUNT = "111122223333";
    private static final String SECRET = "canary-7f3a";
    private static final KubeVersion KUBERNETES = KubeVersion.parse("1.32");

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    private Path folder;

    private Api api;
    private ChartRepository charts;
    private HelmAdapter helm;

    @ParameterizedTest
    @ValueSource(strings = {"3.19.0", "4.2.0"})
    void numbersSurviveAndOnlyARealDifferenceIsReported(String version) throws IOException {
        Path program = Programs.ofThisMachine().bin("kubernetes-helm", version).resolve("helm");
        try (ControlPlane cluster = new ControlPlane(folder)) {
            cluster.runApiServerAlone(KUBERNETES);
            api = cluster.api();
            String context = YamlTemplates.object(Files.readString(cluster.kubeconfig()))
                    .at("/contexts/0/name")
                    .asString();
            try (ChartRepository repository =
                            new ChartRepository(folder.resolve("charts"), program, cluster.kubeconfig());
                    HelmAdapter adapter = new HelmAdapter(
                            program.toString(),
                            new HelmTarget.Context(cluster.kubeconfig(), context),
                            (release, revision) ->
                                    stored(release.name(), revision).values())) {
                charts = repository;
                helm = adapter;
                whatChangesByItselfIsNoDifference();
                aPostRendererIsNamedWithoutValues();
                subchartsAreFetchedOrSaidToBeMissing();
            }
        }
    }

    private void whatChangesByItselfIsNoDifference() throws IOException {
        api.create(YamlTemplates.object(
                "{apiVersion: v1, kind: ConfigMap, metadata: {namespace: default, name: earlier}}"));
        Path file = Files.writeString(folder.resolve("values.yaml"), "bytes: 5000000");
        charts.helm(
                "install",
                "mixed",
                charts.publish("changeable", "1.0.0", "1.0.0"),
                "--values=" + file,
                "--set=tags.example\\.com/account=" + ACCOUNT
                        + ",args[0].name=id,args[0].value=9007199254740993,port=8443,token=" + SECRET);
        charts.publish("changeable", "1.1.0", "1.1.0");
        api.create(
                YamlTemplates.object("{apiVersion: v1, kind: ConfigMap, metadata: {namespace: default, name: later}}"));
        api.delete("/api/v1/namespaces/default/configmaps/earlier", YamlTemplates.object("{}"));
        api.define("example.com", "v1", "Widget", true);
        StoredRelease stored = stored("mixed", 1);
        // As though it had been installed years ago.
        ((ObjectNode) stored.record())
                .put(
                        "manifest",
                        stored.manifest()
                                .replaceFirst("installed: .*", "installed: 2021-01")
                                .replaceFirst("helm: .*", "helm: v3.4.0")
                                .replaceFirst("pdb: .*", "pdb: policy/v1beta1")
                                .replaceFirst("kubernetes: .*", "kubernetes: v1.21.0"));

        Reproduction found = helm.reproduce(stored, chart("changeable", "charts"), KUBERNETES);

        assertThat(found.finding(stored.release())).isEmpty();
        assertThat(found.integers()).containsExactlyInAnyOrder("/tags/example.com~1account", "/args/0/value", "/port");
        assertThat(api.find("/api/v1/namespaces/default/secrets/sh.helm.release.v1.mixed.v2"))
                .as("a dry run's record")
                .isEmpty();

        BackgroundCommand job = helm.upgrade(
                new ReleaseHistory(stored.release(), List.of()),
                chart("changeable", "charts"),
                stored.values(),
                found.integers());
        Await.until("helm", () -> job.poll().isPresent());
        assertThat(api.find("/api/v1/namespaces/default/configmaps/mixed")
                        .orElseThrow()
                        .path("data")
                        .toString())
                .contains(
                        "\"revision\":\"2\"",
                        "example.com/account=" + ACCOUNT + ";",
                        "id=9007199254740993;",
                        "\"port\":\"8443\"",
                        "\"bytes\":\"5000000\"");
    }

    private void aPostRendererIsNamedWithoutValues() throws IOException {
        charts.helm(
                "install",
                "patched",
                folder.resolve("charts/changeable-1.0.0.tgz").toString(),
                "--set=tags.account=" + ACCOUNT,
                charts.postRenderer("patch", "s/^  revision:/  injected: " + SECRET + "\\n&/"));
        StoredRelease stored = stored("patched", 1);

        Reproduction found = helm.reproduce(stored, chart("changeable", "charts"), KUBERNETES);

        assertThat(found.differences()).containsExactly("data.injected of ConfigMap patched would be removed");
        assertThat(found.finding(stored.release()))
                .get()
                .matches(Finding::blocks)
                .asString()
                .doesNotContain(SECRET, ACCOUNT);
    }

    private void subchartsAreFetchedOrSaidToBeMissing() throws IOException {
        String umbrella = charts.publish("umbrella", "1.0.0", "1.0.0");
        for (String name : List.of("fetched", "alone", "helpless")) {
            charts.helm(
                    "install",
                    name,
                    umbrella,
                    "--set=account=" + ACCOUNT + ",cache.account=" + ACCOUNT + ",usesHelpers=" + !name.equals("alone"));
        }

        assertThat(helm.reproduce(stored("fetched", 1), chart("umbrella", "charts"), KUBERNETES))
                .isEqualTo(new Reproduction(List.of("/account", "/cache/account"), List.of(), null));
        for (String name : List.of("alone", "helpless")) {
            Reproduction found = helm.reproduce(stored(name, 1), chart("umbrella", "elsewhere"), KUBERNETES);
            assertThat(found.integers()).containsExactly("/account", "/cache/account");
            assertThat(found.differences()).isEmpty();
            assertThat(found.doubt()).contains("subcharts");
        }
    }

    private Chart chart(String name, String repository) {
        return new Chart(folder.resolve(repository).toString(), name, "1.1.0", Version.parse("1.1.0"));
    }

    private StoredRelease stored(String name, int revision) {
        JsonNode secret = api.find("/api/v1/namespaces/default/secrets/sh.helm.release.v1." + name + ".v" + revision)
                .orElseThrow();
        return new StoredRelease(
                ReleaseHistory.refOf("default", name),
                revision,
                HelmStorage.revisionIn(
                                secret,
                                ObjectRef.of("Secret", "default", Api.name(secret)),
                                Source.of(Source.Type.HELM))
                        .flatMap(HelmStorage::whole)
                        .orElseThrow());
    }
}
