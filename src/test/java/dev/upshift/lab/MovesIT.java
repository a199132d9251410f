package dev.upshift.lab;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.lab.cluster.Api;
import dev.upshift.lab.cluster.Await;
import dev.upshift.lab.cluster.LabFleet;
import dev.upshift.lab.cluster.YamlTemplates;
import dev.upshift.lab.tool.Tool;
import dev.upshift.model.aws.FargateProfile;
import dev.upshift.model.kube.PlacementPatch;
import dev.upshift.model.kube.Service;
import dev.upshift.sandbox.fleet.Extras;
import dev.upshift.sandbox.spec.BudgetSpec;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The packaged tool, with only the least roles, moves the pods of a real control plane. */
class MovesIT {
    private static final String APPLY = " " + Lab.BRISKLY + " " + Lab.AS_OF;
    private static final String PLAN = " --cluster shop " + Lab.AS_OF + " --save ";
    private static final String DEPLOYMENTS = "/apis/apps/v1/namespaces/%s/deployments/%s";

    private final ClusterSpec shop = ClusterSpec.cluster("shop", "1.33")
            .zones(2)
            .with(GroupSpec.named("old").label("pool", "old"))
            .with(GroupSpec.named("new").label("pool", "new"))
            .fargateProfile("apps", "sh*", "kube-system")
            .fargateProfile("picky", "picky")
            .with(WorkloadSpec.deployment("shop", "web").replicas(3))
            .with(BudgetSpec.named("shop", "web").minAvailable("2"))
            .with(WorkloadSpec.deployment("shop", "lone").replicas(1))
            .with(WorkloadSpec.deployment("ops", "pinned").replicas(1).onNodegroup("old"))
            .with(WorkloadSpec.deployment("ops", "balancer")
                    .replicas(1)
                    .image("registry.example/aws-load-balancer-controller:v2.8.3"))
            .with(WorkloadSpec.deployment("picky", "db-client").label(LabFleet.NEEDS_FARGATE, "true"))
            .with(new Extras(
                    List.of(WorkloadSpec.deployment("shop", "report").asCronJob()),
                    List.of(
                            service("shop", "web"),
                            service("shop", "lone"),
                            service("ops", "pinned"),
                            service("picky", "db-client"),
                            new Service("kube-system", "kube-dns", Map.of("k8s-app", "kube-dns"), List.of())),
                    false,
                    List.of(),
                    List.of()));

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    private Path folder;

    @Test
    void noServiceIsEverWithoutAReadyEndpoint() throws IOException {
        try (Lab lab = Lab.start(shop, folder)) {
            lab.grantRightsToApply();
            Api api = lab.controlPlane().api();
            bindToATargetGroup(api);
            Tool tool = lab.tool("operator");
            Files.createDirectories(tool.folder());
            Files.writeString(tool.folder().resolve("brief.yaml"), "timeouts: {rollout: 3s}");
            Files.writeString(tool.folder().resolve("heedless.yaml"), """
                    timeouts: {drain: 2s}
                    ignores: [{rule: budget-never-allows, reason: To reach the eviction., expires: 2026-12-31}]
                    """);
            List<ReadyEndpoints> watches = shop.build().contents().extras().services().stream()
                    .map(service -> new ReadyEndpoints(api, service.namespace(), service.name()))
                    .toList();
            try {
                aWorkloadThatNeverTurnsReadyIsPutBack(tool, api);
                applicationsAndCoreDnsLeave(tool, lab);
                aBudgetStopsTheDrain(tool, lab);
                tool.run("apply retire.json" + APPLY).expect(0);

                assertThat(lab.eks().nodegroupNames()).containsExactly("new");
                assertThat(watches).allMatch(watch -> watch.fewest() > 0);
                assertThat(watches.get(0).fewest()).as("web, under its budget").isGreaterThanOrEqualTo(2);
            } finally {
                watches.forEach(ReadyEndpoints::close);
            }
        }
    }

    private static void aWorkloadThatNeverTurnsReadyIsPutBack(Tool tool, Api api) {
        String path = DEPLOYMENTS.formatted("picky", "db-client");
        JsonNode before = api.find(path).orElseThrow().path("spec");
        tool.run("plan leave-fargate --fargate-profile picky --to-nodegroup new" + PLAN + "picky.json")
                .expect(0);

        assertThat(tool.run("apply picky.json --config brief.yaml" + APPLY)
                        .expect(1)
                        .err()
                        .replaceAll("\\s+", " "))
                .contains("The move has been reverted.");
        assertThat(api.find(path).orElseThrow().path("spec")).isEqualTo(before);
    }

    private static void applicationsAndCoreDnsLeave(Tool tool, Lab lab) {
        lab.controlPlane()
                .webhooks()
                .log("balancer-", "{\"level\":\"error\",\"msg\":\"Reconciler error\",\"error\":\"it was always so\"}");
        tool.run("plan leave-fargate --fargate-profile apps --to-nodegroup new --test-dns" + PLAN + "leave.json")
                .expect(0);

        Tool.Result moved =
                tool.run("apply leave.json --supersede --all-stages" + APPLY).expect(0);

        assertThat(moved.err()).doesNotContain("is unknown", "could not check the logs");
        assertThat(lab.aws().calls("elasticloadbalancing:DescribeTargetHealth")).isNotEmpty();
        assertThat(lab.eks().fargateProfiles()).extracting(FargateProfile::name).containsExactly("picky");
        Api api = lab.controlPlane().api();
        assertThat(api.find("/apis/batch/v1/namespaces/shop/cronjobs/report")
                        .orElseThrow()
                        .at("/spec/jobTemplate/spec/template")
                        .toString())
                .contains(PlacementPatch.ANNOTATION);
        assertThat(api.find(DEPLOYMENTS.formatted("shop", "web"))
                        .orElseThrow()
                        .at("/spec/strategy/rollingUpdate/maxSurge")
                        .asString())
                .isEqualTo("25%");
        assertThat(api.list("/apis/apps/v1/deployments"))
                .noneMatch(deployment -> Api.name(deployment).startsWith("upshift-"));
        Await.until(
                "the canaries' pods to go",
                () -> api.list("/api/v1/pods").stream()
                        .noneMatch(pod -> Api.name(pod).startsWith("upshift-")));
    }

    private static void aBudgetStopsTheDrain(Tool tool, Lab lab) {
        Api api = lab.controlPlane().api();
        api.create(YamlTemplates.object("""
                {apiVersion: v1, kind: Pod, metadata: {namespace: ops, name: anchor, labels: {app: anchor}},
                 spec: {nodeSelector: {pool: old}, containers: [{name: c, image: registry.example/anchor}]}}"""));
        Await.until(
                "the pod",
                () -> api.find("/api/v1/namespaces/ops/pods/anchor")
                        .orElseThrow()
                        .path("status")
                        .has("podIP"));
        tool.run("plan retire-nodegroup --nodegroup old --to-nodegroup new --pin pool=new --allow-eviction ops/anchor"
                        + PLAN + "retire.json")
                .expect(0);
        tool.run("apply retire.json --until retire/move/ops/pinned/restore-pace" + APPLY)
                .expect(5);
        api.create(YamlTemplates.object("""
                {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {namespace: ops, name: anchor},
                 spec: {minAvailable: 1, selector: {matchLabels: {app: anchor}}}}"""));

        assertThat(tool.run("apply retire.json" + APPLY).expect(3).err()).contains("budget-never-allows");

        // With the gate out of the way, it is the API server that refuses the eviction.
        String said = tool.run("apply retire.json --config heedless.yaml" + APPLY)
                .expect(1)
                .err()
                .replaceAll("\\s+", " ");

        assertThat(said).contains("Pod ops/anchor cannot be evicted under PodDisruptionBudget ops/anchor");
        assertThat(api.find("/api/v1/namespaces/ops/pods/anchor")).isPresent();
        assertThat(lab.aws().calls("eks:DeleteNodegroup")).isEmpty();
        api.delete("/apis/policy/v1/namespaces/ops/poddisruptionbudgets/anchor", YamlTemplates.object("{}"));
    }

    private static void bindToATargetGroup(Api api) {
        api.define("elbv2.k8s.aws", "v1beta1", "TargetGroupBinding", true);
        api.create(YamlTemplates.object("""
                {apiVersion: elbv2.k8s.aws/v1beta1, kind: TargetGroupBinding, metadata: {namespace: shop, name: web},
                 spec: {targetType: ip, targetGroupARN: "arn:targets/web", serviceRef: {name: web, port: 80}}}"""));
    }

    private static Service service(String namespace, String name) {
        return new Service(namespace, name, Map.of("app", name), List.of());
    }
}
