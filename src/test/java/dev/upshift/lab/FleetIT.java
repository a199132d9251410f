package dev.upshift.lab;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.lab.tool.Tool;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class FleetIT {
    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    private Path folder;

    @Test
    void theApiServerAcceptsTheJobsAndTheirCommandsUpgradeACluster() throws IOException {
        try (Lab lab = Lab.start(
                ClusterSpec.cluster("shop", "1.32")
                        .with(GroupSpec.named("general").nodes(2)),
                folder)) {
            Tool tool = lab.tool("operator");
            Path fleet = tool.folder().resolve("fleet.yaml");
            tool.run("fleet init --save fleet.yaml --region " + lab.aws().region())
                    .expect(0);
            // Only now, because finding clusters takes eks:ListClusters, which the policy for one cluster leaves out.
            lab.grantRightsToApply();
            tool.run("sandbox create later").expect(0);
            Files.writeString(
                    fleet, Files.readString(fleet) + "  soak: 1h\n- {name: later, clusters: [{sandbox: later}]}\n");
            tool.run("fleet plan fleet.yaml --to 1.33 --save campaign " + Lab.AS_OF)
                    .expect(0);

            List<JsonNode> objects = tool.run("fleet jobs campaign --namespace default -o json")
                    .expect(0)
                    .json()
                    .path("items")
                    .valueStream()
                    .toList();
            for (JsonNode object : objects) {
                if (object.path("kind").asString().equals("Job")) {
                    // No container runs here, so a Job's pod would only stand in the way of the roll.
                    object.withObject("spec").put("suspend", true);
                }
                lab.controlPlane().api().create((ObjectNode) object);
            }

            Tool pod = lab.tool("pod");
            Files.writeString(
                    Files.createDirectories(pod.folder()).resolve("plan.json"),
                    named("plan-shop", objects).at("/data/plan.json").asString());
            for (String job : List.of("apply-shop", "verify-shop")) {
                JsonNode container = named(job, objects).at("/spec/template/spec/containers/0");
                pod.run(container
                                        .path("args")
                                        .valueStream()
                                        .map(JsonNode::asString)
                                        .collect(Collectors.joining(" ")) + " --poll-interval 200ms " + Lab.AS_OF)
                        .expect(0);
            }
            JsonNode shop =
                    tool.run("fleet status fleet.yaml -o json").expect(0).json().at("/clusters/0");
            assertThat(shop.path("version").asString()).isEqualTo("1.33");
            assertThat(shop.has("rollbackDeadline")).isTrue();
            assertThat(tool.run("release diff cluster:shop later -o json")
                            .expect(0)
                            .json()
                            .path("changes")
                            .findValuesAsString("name"))
                    .contains("kubernetes");
        }
    }

    private static JsonNode named(String prefix, List<JsonNode> objects) {
        return objects.stream()
                .filter(object -> object.at("/metadata/name").asString().startsWith(prefix))
                .findFirst()
                .orElseThrow();
    }
}
