package dev.upshift.lab;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.lab.cluster.Api;
import dev.upshift.lab.cluster.Await;
import dev.upshift.lab.cluster.LabFleet;
import dev.upshift.lab.cluster.Mirror;
import dev.upshift.lab.tool.Tool;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Service;
import dev.upshift.port.RequestToken;
import dev.upshift.sandbox.fleet.Extras;
import dev.upshift.sandbox.spec.BudgetSpec;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The packaged tool, with only the least roles, undoes a canary that fails, and then completes a blue/green update. */
class CanaryIT {
    private static final String NODES = "/api/v1/nodes";
    private static final String CANARY = "general-upshift-canary";
    private static final List<String> GROUPS = List.of("general", "tools");

    /** The control plane is upgraded already, which saves the time of swapping it. */
    private final ClusterSpec shop = ClusterSpec.cluster("shop", "1.33")
            .zones(1)
            .with(GroupSpec.named("general").version("1.32").nodes(2).maxUnavailable(3))
            .with(GroupSpec.named("tools")
                    .version("1.32")
                    .nodes(1)
                    .taint("dedicated", "tools")
                    .label("team", "tools"))
            .with(WorkloadSpec.deployment("shop", "web").replicas(3))
            .with(BudgetSpec.named("shop", "web").minAvailable("2"))
            .with(WorkloadSpec.deployment("shop", "worker").replicas(12))
            .with(WorkloadSpec.deployment("tools", "runner")
                    .replicas(1)
                    .nodeSelector("team", "tools")
                    .tolerating("dedicated"))
            .with(new Extras(
                    List.of(),
                    List.of(new Service("shop", "web", Map.of("app", "web"), List.of())),
                    false,
                    List.of(),
                    List.of()));

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    private Path folder;

    @Test
    void aBadNodeVersionIsUndoneAndAGoodOneKeepsTheGroupsNames() {
        try (Lab lab = Lab.start(shop, folder)) {
            lab.grantRightsToApply();
            Tool tool = lab.tool("operator");
            addAnEmptyOldNode(lab);
            try (ReadyEndpoints web = new ReadyEndpoints(lab.controlPlane().api(), "shop", "web")) {
                failsAndIsUndone(lab, tool);
                assertThat(web.fewest()).isEqualTo(2);
                goesOutAndBack(lab, tool);
                assertThat(web.fewest()).isEqualTo(2);
            }
        }
    }

    /** Without the taint, the scheduler would like this node as much as the canary's. */
    private static void addAnEmptyOldNode(Lab lab) {
        lab.eks().scaleNodegroup("general", new Nodegroup.Scaling(1, 4, 3), new RequestToken("grow"));
        Await.until(
                "the empty node",
                () -> lab.controlPlane().api().list(NODES).size() == 4
                        && lab.ask(LabFleet::hasSettled)
                        && lab.updates(UpdateSubject.nodegroup("general")).stream()
                                .noneMatch(Update::isRunning));
    }

    private static void failsAndIsUndone(Lab lab, Tool tool) {
        Api api = lab.controlPlane().api();
        Map<String, List<JsonNode>> before = marksOfNodes(api);
        lab.crash((app, node) -> app.equals("web") && !before.containsKey(node));
        tool.run("plan upgrade --cluster shop --to 1.33 --canary 1 --soak 1m --save bad.json " + Lab.AS_OF)
                .expect(0);

        Tool.Result run;
        try (MovedPods moved = new MovedPods(api)) {
            run = tool.run("apply bad.json " + Lab.BRISKLY + " " + Lab.AS_OF).expect(3);
            // A worker goes first, and the next pod is web's, which fails. So only that worker moves out and back.
            List<String> hosts = moved.nodesInOrder();
            assertThat(hosts).hasSize(2);
            assertThat(hosts.get(0)).isNotIn(before.keySet());
            assertThat(hosts.get(1)).isIn(before.keySet());
        }
        assertThat(run.all().replaceAll("\\s+", " "))
                .contains("canary of node group general failed", "shop/web", "CrashLoopBackOff");
        assertThat(GROUPS)
                .flatMap(group -> lab.updates(UpdateSubject.nodegroup(group)))
                .noneMatch(update -> update.type() == Update.Type.VERSION_UPDATE);
        assertThat(lab.eks().nodegroupNames()).containsExactlyInAnyOrderElementsOf(GROUPS);
        assertThat(marksOfNodes(api)).isEqualTo(before);
        assertThat(api.find("/apis/apps/v1/namespaces/shop/deployments/web")
                        .orElseThrow()
                        .at("/status/readyReplicas")
                        .asInt(0))
                .isEqualTo(3);
    }

    private static void goesOutAndBack(Lab lab, Tool tool) {
        Api api = lab.controlPlane().api();
        lab.crash((app, node) -> false);
        List<Nodegroup.Scaling> sizes = sizesOf(lab);
        tool.run("plan upgrade --cluster shop --to 1.33 --canary 100% --soak 1s --save good.json " + Lab.AS_OF)
                .expect(0);
        String log = tool.run("apply good.json --supersede " + Lab.BRISKLY + " " + Lab.AS_OF)
                .expect(0)
                .all();

        assertThat(log)
                .contains("Create temporary node group " + CANARY, "Create temporary node group tools-upshift-canary");
        assertThat(lab.eks().nodegroupNames()).containsExactlyInAnyOrderElementsOf(GROUPS);
        assertThat(sizesOf(lab)).isEqualTo(sizes);
        assertThat(api.list(NODES)).hasSize(4).allSatisfy(node -> {
            assertThat(node.at("/status/nodeInfo/kubeletVersion").asString()).startsWith("v1.33.");
            assertThat(node.at("/metadata/labels").path(Node.NODEGROUP_LABEL).asString())
                    .isIn(GROUPS);
        });
        assertThat(marksOfNodes(api).toString())
                .doesNotContain("upshift", Node.NO_SCALE_DOWN, Node.UNBALANCED_LABEL, "unschedulable");
    }

    private static List<Nodegroup.Scaling> sizesOf(Lab lab) {
        return GROUPS.stream()
                .map(group -> lab.eks().nodegroup(group).orElseThrow().scaling())
                .toList();
    }

    /** By node, its labels, its annotations, and its spec with the taints and the cordon. */
    private static Map<String, List<JsonNode>> marksOfNodes(Api api) {
        return api.list(NODES).stream()
                .collect(Collectors.toMap(
                        Api::name,
                        node -> List.of(
                                node.at("/metadata/labels"), node.at("/metadata/annotations"), node.path("spec"))));
    }

    /** Watches where the scheduler puts the new pods of the workers. */
    private static final class MovedPods implements AutoCloseable {
        private static final String PODS = "/api/v1/namespaces/shop/pods";
        private final Map<String, String> nodeByPod = Collections.synchronizedMap(new LinkedHashMap<>());
        private final Mirror pods;

        MovedPods(Api api) {
            Set<String> old = api.list(PODS).stream().map(Api::name).collect(Collectors.toSet());
            pods = new Mirror(
                    api,
                    PODS,
                    all -> all.stream()
                            .filter(pod -> Api.name(pod).startsWith("worker-")
                                    && !old.contains(Api.name(pod))
                                    && pod.path("spec").has("nodeName"))
                            .forEach(pod -> nodeByPod.putIfAbsent(
                                    Api.name(pod), pod.at("/spec/nodeName").asString())));
        }

        List<String> nodesInOrder() {
            return List.copyOf(nodeByPod.values());
        }

        @Override
        public void close() {
            pods.close();
        }
    }
}
