package dev.upshift.lab;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.app.Permissions;
import dev.upshift.lab.cluster.Api;
import dev.upshift.lab.cluster.Yaml;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import dev.upshift.store.Json;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** A real API server converts every object to the version that is asked for. A snapshot must still tell how it was written. */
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
            api.create(Yaml.object("""
                    {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: externalsecrets.external-secrets.io},
                     spec: {group: external-secrets.io, scope: Namespaced, names: {plural: externalsecrets, kind: ExternalSecret}, versions: [
                       {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}},
                       {name: v1beta1, served: true, storage: false, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
                    """));
            Tool tool = lab.tool("reader");
            lab.aws().tokenReviews().groups("upshift-read");
            lab.grant(new Permissions.Need(false, true));
            api.send(
                            "POST",
                            OBJECT.formatted("v1beta1"),
                            Yaml.object(
                                    "{apiVersion: external-secrets.io/v1beta1, kind: ExternalSecret, metadata: {name: db}, spec: {refreshInterval: 1h}}"))
                    .require();

            assertThat(advice(tool)).contains("ExternalSecret default/db from external-secrets.io/v1beta1");

            api.patch(
                    OBJECT.formatted("v1") + "/db",
                    Yaml.object(
                            "{metadata: {annotations: {kubectl.kubernetes.io/last-applied-configuration: '{\"apiVersion\": \"external-secrets.io/v1\"}'}}}"));
            assertThat(advice(tool)).doesNotContain("v1beta1");

            // A role that may not list the objects gets the caution, and still the same exit code.
            String role = "/apis/rbac.authorization.k8s.io/v1/clusterroles/upshift-read";
            List<JsonNode> others = api.find(role)
                    .orElseThrow()
                    .path("rules")
                    .valueStream()
                    .filter(rule -> !rule.toString().contains("external-secrets.io"))
                    .toList();
            api.patch(role, Json.MAPPER.valueToTree(Map.of("rules", others)));
            assertThat(advice(tool)).contains("any external-secrets.io/v1beta1 objects");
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
