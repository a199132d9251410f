package dev.upshift.lab;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.app.Permissions;
import dev.upshift.lab.cluster.Api;
import dev.upshift.lab.cluster.Await;
import dev.upshift.lab.cluster.Child;
import dev.upshift.lab.cluster.Programs;
import dev.upshift.lab.cluster.YamlTemplates;
import dev.upshift.lab.tool.Tool;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Components on a real API server, which converts every object to the version that is asked for, and with a real helm. */
class ComponentsIT {
    private static final String OBJECT = "/apis/external-secrets.io/%s/namespaces/default/externalsecrets";

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    private Path folder;

    @Test
    void theAdviceNamesAnObjectForAsLongAsItIsWrittenInTheOldVersion() {
        ClusterSpec spec = ClusterSpec.cluster("shop", "1.32")
                .with(GroupSpec.named("general"))
                .with(WorkloadSpec.deployment("default", "secrets")
                        .image("r.example/external-secrets/external-secrets:v0.16.2"));
        try (Lab lab = Lab.start(spec, folder)) {
            Api api = lab.controlPlane().api();
            api.create(YamlTemplates.object("""
                    {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: externalsecrets.external-secrets.io},
                     spec: {group: external-secrets.io, scope: Namespaced, names: {plural: externalsecrets, kind: ExternalSecret}, versions: [
                       {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}},
                       {name: v1beta1, served: true, storage: false, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
                    """));
            Tool tool = lab.tool("reader");
            lab.aws().tokenReviews().groups("upshift-read");
            lab.grant(new Permissions.Need(false, true, List.of()));
            api.send(
                            "POST",
                            OBJECT.formatted("v1beta1"),
                            YamlTemplates.object(
                                    "{apiVersion: external-secrets.io/v1beta1, kind: ExternalSecret, metadata: {name: db}, spec: {refreshInterval: 1h}}"))
                    .require();

            assertThat(advice(tool)).contains("ExternalSecret default/db from external-secrets.io/v1beta1");

            String current = OBJECT.formatted("v1") + "/db";
            JsonNode converted = api.find(current).orElseThrow();
            converted.withObject("/spec").put("refreshInterval", "2h");
            api.send("PUT", current, converted).require();
            assertThat(advice(tool)).doesNotContain("v1beta1");

            // A role that may not list the objects gets the caution, and still the same exit code.
            lab.controlPlane().rbac().revoke("upshift-read", "external-secrets.io");
            assertThat(advice(tool)).contains("any external-secrets.io/v1beta1 objects");
        }
    }

    @Test
    void theCommandOfAManualStepWorksAndEndsThePause() throws IOException {
        try (Lab lab = Lab.start(ClusterSpec.cluster("shop", "1.32").with(GroupSpec.named("general")), folder)) {
            Path charts = Files.createDirectories(folder.resolve("my charts/istiod/templates"))
                    .getParent();
            Files.writeString(charts.resolve("Chart.yaml"), "{apiVersion: v2, name: istiod, version: 0.0.0}");
            Files.writeString(charts.resolve("templates/it.yaml"), """
                    apiVersion: apps/v1
                    kind: Deployment
                    metadata: {name: istiod, labels: {team: "{{ .Values.team }}"}}
                    spec:
                      replicas: 2
                      selector: {matchLabels: {app: istiod}}
                      template:
                        metadata: {labels: {app: istiod}}
                        spec: {containers: [{name: it, image: "r.example/istio/pilot:{{ .Chart.AppVersion }}"}]}
                    """);
            Files.copy(lab.controlPlane().kubeconfig(), folder.resolve("shop.kubeconfig"));
            shell("""
                    for v in 1.25.2 1.26.4; do helm package 'my charts/istiod' -d 'my charts' --version $v --app-version $v; done
                    helm install mesh 'my charts/istiod-1.25.2.tgz' --set team=net --kubeconfig shop.kubeconfig --wait
                    """);
            Tool tool = lab.tool("admin");
            Files.writeString(
                    Files.createDirectories(tool.folder()).resolve("upshift.yaml"),
                    "components: {istio: manual}\ncharts: {istio: {repository: '" + charts.getParent()
                            + "', versions: {1.26.4: 1.26.4}}}");
            JsonNode step = tool.run("plan upgrade --cluster shop --to 1.33 --save p.json -o json " + Lab.AS_OF)
                    .expect(0)
                    .json()
                    .at("/steps/0");
            String apply = "apply p.json --yes --poll-interval 100ms --until "
                    + step.path("id").asString();
            assertThat(tool.run(apply).expect(5).all()).contains("istio is still at 1.25.2");

            shell(step.at("/action/edit")
                    .valueStream()
                    .map(JsonNode::asString)
                    .dropWhile(line -> !line.startsWith("  helm "))
                    .takeWhile(line -> line.startsWith(" "))
                    .collect(Collectors.joining("\n")));

            assertThat(tool.run(apply).expect(5).all()).contains("(done already)");
            assertThat(lab.controlPlane()
                            .api()
                            .find("/apis/apps/v1/namespaces/default/deployments/istiod")
                            .orElseThrow()
                            .toString())
                    .contains("pilot:1.26.4", "\"team\":\"net\"");
        }
    }

    private void shell(String script) {
        String helm = Programs.ofThisMachine().bin("kubernetes-helm", "3.19.0").toString();
        try (Child shell =
                Child.start(Path.of("/bin/sh"), List.of("-ec", script), folder.resolve("shell.log"), builder -> {
                    builder.directory(folder.toFile());
                    builder.environment().putAll(Map.of("HOME", folder.toString(), "PATH", helm));
                })) {
            assertThat(shell.awaitExit(Await.LIMIT)).as(shell::logTail).isZero();
        }
    }

    private static String advice(Tool tool) {
        return tool.run("check --cluster shop --to 1.33 -o json " + Lab.AS_OF)
                .expect(0)
                .json()
                .path("findings")
                .valueStream()
                .filter(finding -> finding.path("rule").asString().equals("component-version"))
                .findFirst()
                .orElseThrow()
                .path("fix")
                .asString();
    }
}
