package dev.upshift.lab;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.app.Permissions;
import dev.upshift.lab.cluster.Api;
import dev.upshift.lab.cluster.Await;
import dev.upshift.lab.cluster.Child;
import dev.upshift.lab.cluster.Programs;
import dev.upshift.lab.cluster.YamlTemplates;
import dev.upshift.lab.tool.Tool;
import dev.upshift.manifest.Samples;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** {@code check} on a real 1.31, which still serves an API that 1.32 removes, and {@code scan} with a real helm. */
class CheckIT {
    private static final String OLD_FLOW =
            "{apiVersion: flowcontrol.apiserver.k8s.io/v1beta3, kind: FlowSchema, metadata: {name: bulk},"
                    + " spec: {priorityLevelConfiguration: {name: workload-low}}}";
    private static final String CHECK = "check --cluster shop --to 1.36 -o json " + Lab.AS_OF;

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    private Path folder;

    @Test
    void readsEveryKindOfEvidenceWithReadOnlyRightsAndCallsNoDeprecatedApi() throws IOException {
        ClusterSpec spec = ClusterSpec.cluster("shop", "1.31")
                .with(GroupSpec.named("general"))
                .with(WorkloadSpec.deployment("shop", "hook").replicas(1));
        try (Lab lab = Lab.start(spec, folder)) {
            Api api = lab.controlPlane().api();
            Tool tool = lab.tool("reader");
            lab.aws().tokenReviews().groups("upshift-read");
            lab.grant(new Permissions.Need(false, false, List.of()));
            JsonNode limited = tool.run(CHECK).expect(4).json();
            assertThat(limited.path("unread").findValuesAsString("permission"))
                    .containsOnly("list secrets", "list configmaps");

            lab.grant(new Permissions.Need(false, true, List.of()));
            assertThat(tool.run(CHECK).expect(0).json().path("findings").findValuesAsString("rule"))
                    .doesNotContain("removed-api", "endpoints-api", "anonymous-access");

            install(lab, chart(OLD_FLOW));
            api.create(
                    YamlTemplates.object(
                            "{apiVersion: v1, kind: Service, metadata: {namespace: shop, name: hook}, spec: {selector: {app: hook}, ports: [{port: 443}], externalIPs: [192.0.2.1]}}"));
            // It guards a resource that nothing here writes, so the API server never dials it.
            api.create(YamlTemplates.object("""
                    {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: strict},
                     webhooks: [{name: a.example.com, sideEffects: None, admissionReviewVersions: [v1],
                       clientConfig: {service: {namespace: shop, name: hook}},
                       rules: [{apiGroups: [example.com], apiVersions: [v1], operations: [CREATE], resources: [widgets]}]}]}
                    """));
            Tool.Result result = tool.run(CHECK).expect(3);

            assertThat(result.json().path("findings"))
                    .extracting(finding -> Stream.of("/severity", "/rule", "/source/type")
                            .map(field -> finding.at(field).asString(""))
                            .collect(joining(" "))
                            .strip())
                    .contains(
                            "blocker removed-api helm",
                            "warning removed-api managed-fields",
                            "warning removed-api metric")
                    .contains(
                            "warning service-external-ips objects",
                            "warning webhook-single-pod",
                            "warning component-version helm",
                            "warning single-replica");
            tool.run("snapshot --cluster shop --save shop.json").expect(0);
            assertThat(result.all() + Files.readString(tool.folder().resolve("shop.json")))
                    .doesNotContain("CANARY");
            assertThat(tool.run("plan upgrade --cluster shop --to 1.32 " + Lab.AS_OF)
                            .expect(3)
                            .err())
                    .contains("removed-api");
        }
    }

    @Test
    void rendersAChartWithTheUsersHelm() throws IOException {
        chart("apiVersion: {{ .Values.api }}\nkind: CronJob\nmetadata: {name: {{ .Release.Name }}}");
        Files.writeString(folder.resolve("old.yaml"), "api: batch/v1beta1");
        Tool tool = new Tool(folder, Map.of("PATH", helm().getParent().toString()));

        tool.run("scan chart --to 1.36").expect(4);
        tool.run("scan chart --to 1.36 --render").expect(0);
        assertThat(Samples.summary(tool.run("scan chart --to 1.36 --render -f old.yaml -o json")
                        .expect(3)
                        .json()))
                .containsExactly("removed-api chart/templates/it.yaml:1 release");
        assertThat(new Tool(folder, Map.of("PATH", folder.toString()))
                        .runAlone("scan chart --to 1.36 --render")
                        .expect(2)
                        .err())
                .contains("helm is not on the PATH");
    }

    private Path chart(String template) throws IOException {
        Path chart = folder.resolve("chart");
        Files.writeString(Files.createDirectories(chart.resolve("templates")).resolve("it.yaml"), template);
        Files.writeString(
                chart.resolve("Chart.yaml"), "{apiVersion: v2, name: keda, version: 1.0.0, appVersion: 2.16.0}");
        Files.writeString(chart.resolve("values.yaml"), "api: batch/v1");
        return chart;
    }

    private void install(Lab lab, Path chart) {
        List<String> arguments = List.of(
                "install",
                "flows",
                chart.toString(),
                "--set",
                "password=CANARY",
                "--kubeconfig",
                lab.controlPlane().kubeconfig().toString());
        try (Child helm = Child.start(
                helm(),
                arguments,
                folder.resolve("helm.log"),
                builder -> builder.environment().put("HOME", folder.toString()))) {
            assertThat(helm.awaitExit(Await.LIMIT)).as(helm::logTail).isZero();
        }
    }

    private static Path helm() {
        return Programs.ofThisMachine().bin("kubernetes-helm", "3.19.0").resolve("helm");
    }
}
