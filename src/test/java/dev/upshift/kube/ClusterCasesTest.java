package dev.upshift.kube;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.check.Scene;
import dev.upshift.kube.client.KubeFields;
import dev.upshift.kube.mapping.NodeMapper;
import dev.upshift.kube.mapping.ObjectMapping;
import dev.upshift.kube.mapping.PodMapper;
import dev.upshift.kube.mapping.WorkloadMapper;
import dev.upshift.model.Finding;
import dev.upshift.model.kube.Inventory;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Workload;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.fleet.Contents;
import dev.upshift.sandbox.fleet.Extras;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.store.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Users' reports about clusters: their objects go through the real mapping, into a sandbox's snapshot. */
class ClusterCasesTest {
    private static final Path CASES = Path.of("src/test/resources/cases");

    private final ClusterSpec bare = ClusterSpec.cluster("shop", "1.32").with(GroupSpec.named("general"));

    @Test
    void aKubeletThreeMinorsBehindBlocksTheNextHopWhateverEksAddsToItsVersion() {
        assertThat(NodeMapper.version(
                        objects("eks-version-strings/version.json")
                                .get(0)
                                .path("gitVersion")
                                .asString(),
                        ""))
                .hasToString("1.32");
        Scene scene = Scene.of(bare);
        for (JsonNode node : objects("eks-version-strings/nodes.json")) {
            node.withObject("/metadata")
                    .put("creationTimestamp", "2026-01-01T00:00:00Z")
                    .putObject("labels")
                    .put(Node.NODEPOOL_LABEL, KubeFields.name(node));
            scene.add("/kubernetes/nodes", new NodeMapper().node(node).orElseThrow());
        }

        assertThat(subjectsOf("kubelet-skew", scene.check("1.33"))).containsExactly("node-b");
        assertThat(subjectsOf("kubelet-skew", scene.check("1.32"))).isEmpty();
    }

    @Test
    void aPodUnderTwoBudgetsBlocksAndABudgetThatSelectsNothingDoesNot() {
        Scene scene = Scene.of(bare).set("/kubernetes/pods", "[]").set("/kubernetes/nodes/0/name", "node-a");
        for (JsonNode object : objects("pod-under-two-pdbs/dump.json")) {
            boolean pod = object.path("kind").asString().equals("Pod");
            scene.add(
                    pod ? "/kubernetes/pods" : "/kubernetes/budgets",
                    pod ? new PodMapper().pod(object) : ObjectMapping.budget(object));
        }

        assertThat(scene.check("1.33"))
                .filteredOn(Finding::blocks)
                .singleElement()
                .extracting(Finding::summary)
                .asString()
                .contains("relay, edge-wide");
    }

    @Test
    void onlyTheWorkloadWithExactlyOneReplicaHasTooFew() {
        assertThat(subjectsOf(
                        "single-replica",
                        running("workload-scaled-to-zero/deployments.json").check("1.33")))
                .containsExactly("lonely");
    }

    @Test
    void anAutoscalersMinimumCountsAndAPercentageRoundsUp() {
        List<Finding> findings = running("pdb-with-hpa-no-replicas/apps.yaml").check("1.33");

        assertThat(subjectsOf("single-replica", findings)).isEmpty();
        assertThat(subjectsOf("budget-never-allows", findings)).containsExactly("records");
    }

    private Scene running(String file) {
        Sandbox sandbox = Sandbox.of(bare);
        Function<String, Stream<JsonNode>> ofKind = kind -> objects(file).stream()
                .filter(object -> object.path("kind").asString().equals(kind));
        Inventory.Builder inventory = new Inventory.Builder();
        ofKind.apply("HorizontalPodAutoscaler").map(InventoryReader::autoscaler).forEach(inventory::add);
        sandbox.fleet().setInventory(inventory.build());
        sandbox.fleet()
                .deploy(new Contents(
                        ofKind.apply("Deployment")
                                .map(object -> WorkloadMapper.workload(Workload.Kind.DEPLOYMENT, object))
                                .toList(),
                        List.of(),
                        ofKind.apply("PodDisruptionBudget")
                                .map(ObjectMapping::budget)
                                .toList(),
                        List.of(),
                        List.of(),
                        Extras.NONE));
        sandbox.sleep(Duration.ofMinutes(1));
        return Scene.of(sandbox);
    }

    private static List<JsonNode> objects(String file) {
        try {
            return Stream.of(Files.readString(CASES.resolve(file)).split("(?m)^---$"))
                    .<JsonNode>map(document -> Json.objectIn(document).orElseThrow())
                    .flatMap(
                            object -> object.has("items") ? object.path("items").valueStream() : Stream.of(object))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static List<String> subjectsOf(String rule, List<Finding> findings) {
        return findings.stream()
                .filter(finding -> finding.rule().text().equals(rule))
                .map(finding -> finding.object().name())
                .toList();
    }
}
