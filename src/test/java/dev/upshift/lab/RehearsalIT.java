package dev.upshift.lab;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import dev.upshift.lab.tool.Tool;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.kube.Node;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.BudgetSpec;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.Timing;
import dev.upshift.sandbox.spec.WorkloadSpec;
import dev.upshift.store.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** What a rehearsal says is what then happens on a real control plane. */
class RehearsalIT {
    /** The gates would refuse each of these clusters. Here they are told not to, so that the trouble itself is met. */
    private static final String IGNORES = Stream.of(
                    "budget-never-allows", "pod-under-two-budgets", "pod-fits-nowhere", "surge-addresses")
            .map(rule -> "{rule: " + rule + ", reason: to see it happen, expires: 2099-01-01}")
            .collect(joining(", ", "ignores: [", "]"));

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    private Path folder;

    /** Where a run ended, and the first cause given. Both are empty if it finished. */
    private record Ending(String step, String culprit) {
        static Ending of(JsonNode step, JsonNode problem) {
            JsonNode finding = problem.at("/findings/0");
            return new Ending(
                    step.asString(""),
                    (finding.path("rule").asString("") + " "
                                    + finding.at("/object/name").asString(""))
                            .strip());
        }
    }

    static Stream<Arguments> clusters() {
        String roll = "1.34/nodegroup/general";
        String firstNode = Sandbox.of(shop()).fleet().nodes().get(0).name();
        return Stream.of(
                argumentSet("healthy", shop().with(BudgetSpec.named("shop", "web")), new Ending("", "")),
                argumentSet(
                        "a budget with no room",
                        shop().with(BudgetSpec.named("shop", "web").minAvailable("2")),
                        new Ending(roll, "eviction-blocked web")),
                argumentSet(
                        "two budgets on a pod",
                        shop().with(BudgetSpec.named("shop", "web"))
                                .with(BudgetSpec.named("shop", "all").selecting(Map.of())),
                        new Ending(roll, "eviction-blocked web")),
                argumentSet(
                        "pods that fit nowhere",
                        shop().with(WorkloadSpec.deployment("shop", "pinned")
                                .replicas(1)
                                .nodeSelector(Node.HOSTNAME_LABEL, firstNode)),
                        new Ending("1.34/addon/kube-proxy", "workload-unhealthy pinned")),
                // The group's one node has the first subnet's last address, and EKS wants a new node in its zone.
                argumentSet(
                        "a zone with no free address",
                        shop().freeAddresses(0, 200, 200).timing(Timing.JOIN_LIMIT, Duration.ofSeconds(8)),
                        new Ending(roll, "surge-addresses general")));
    }

    private static ClusterSpec shop() {
        return ClusterSpec.cluster("shop", "1.33")
                .zones(2)
                .with(GroupSpec.named("general").nodes(1))
                .with(WorkloadSpec.deployment("shop", "web").replicas(2));
    }

    @ParameterizedTest
    @MethodSource("clusters")
    void theVerdictAndTheCulpritComeTrue(ClusterSpec spec, Ending expected) throws IOException {
        boolean finishes = expected.step().isEmpty();
        boolean drainFails = expected.step().contains("nodegroup");
        boolean stopsAtGate = !finishes && !drainFails;
        try (Lab lab = Lab.start(drainFails ? spec.timing(Timing.DRAIN_LIMIT, Duration.ofSeconds(4)) : spec, folder)) {
            Tool tool = lab.tool("operator");
            Path ignores = Files.writeString(folder.resolve("ignores.yaml"), IGNORES);
            Path impatient = Files.writeString(
                    folder.resolve("impatient.yaml"),
                    stopsAtGate ? "timeouts: {gate: 20s}" : "timeouts: {settle: " + (finishes ? "2m" : "8s") + "}");
            tool.run("plan upgrade --cluster shop --to 1.34 --save plan.json " + Lab.AS_OF + " --config", ignores)
                    .expect(0);

            JsonNode stop = tool.run("rehearse plan.json --cluster shop -o json " + Lab.AS_OF)
                    .expect(finishes ? 0 : 3)
                    .json()
                    .path("stop");
            assertThat(Ending.of(stop.path("step"), stop.path("problem"))).isEqualTo(expected);
            assertThat(lab.updates(UpdateSubject.CLUSTER)).isEmpty();

            List<JsonNode> lines = tool.run(
                            "apply plan.json -o json " + Lab.BRISKLY + " " + Lab.AS_OF + " --config", impatient)
                    .expect(finishes ? 0 : stopsAtGate ? 3 : 1)
                    .out()
                    .lines()
                    .map(Json.MAPPER::readTree)
                    .toList();
            JsonNode failed = lines.stream()
                    .filter(line -> line.path("type").asString("").equals("failed"))
                    .findFirst()
                    .orElse(MissingNode.getInstance());
            assertThat(Ending.of(failed.path("step"), lines.get(lines.size() - 1)))
                    .isEqualTo(expected);
        }
    }
}
