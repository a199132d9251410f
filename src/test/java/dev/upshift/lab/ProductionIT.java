package dev.upshift.lab;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.lab.cluster.Api;
import dev.upshift.lab.cluster.Await;
import dev.upshift.lab.cluster.DatabaseOperator;
import dev.upshift.lab.cluster.LabFleet;
import dev.upshift.lab.cluster.YamlTemplates;
import dev.upshift.lab.tool.Tool;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.kube.Node;
import dev.upshift.sandbox.RecordedAddons;
import dev.upshift.sandbox.spec.AddonSpec;
import dev.upshift.sandbox.spec.BudgetSpec;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import dev.upshift.store.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/**
 * The packaged tool takes a production-like cluster from 1.32 to 1.34 with no settings, under exactly the IAM policy and
 * the RBAC roles that it prints. The add-ons are as AWS listed them, where those recordings are present.
 */
class ProductionIT {
    private static final KubeVersion TARGET = KubeVersion.parse("1.34");
    private static final String PLAN = "plan upgrade --cluster shop --to 1.34 --save plan.json " + Lab.AS_OF;
    private static final String APPLY = "apply plan.json --all-stages " + Lab.BRISKLY + " " + Lab.AS_OF;
    private static final String AUTOSCALER = "registry.k8s.io/autoscaling/cluster-autoscaler:v";

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    private Path folder;

    private static ClusterSpec shop() {
        ClusterSpec spec = ClusterSpec.cluster("shop", "1.32")
                .zones(1)
                .tag("alpha.eksctl.io/cluster-name", "shop")
                .with(GroupSpec.named("general").nodes(3).launchTemplate())
                .with(GroupSpec.named("system").nodes(1).launchTemplate())
                .with(WorkloadSpec.deployment("shop", "web").replicas(3))
                .with(BudgetSpec.named("shop", "web").minAvailable("2"))
                .loadBalancer("shop", "web", "web.elb.example.com")
                .with(WorkloadSpec.statefulSet("shop", "catalog-mysql")
                        .replicas(1)
                        .zonalVolumes())
                .with(controller("kube-system", "cluster-autoscaler", AUTOSCALER + "1.32.0"))
                .with(controller("cert-manager", "cert-manager", "quay.io/jetstack/cert-manager-controller:v1.17.2"))
                .with(controller("istio-system", "istiod", "docker.io/istio/pilot:1.25.2")
                        .replicas(2));
        return RecordedAddons.arePresent()
                ? RecordedAddons.addTo(spec)
                : spec.with(AddonSpec.managed("aws-ebs-csi-driver").role("arn:aws:iam::111122223333:role/ebs-csi"));
    }

    private static WorkloadSpec controller(String namespace, String name, String image) {
        return WorkloadSpec.deployment(namespace, name).replicas(1).image(image).emptyDir("tmp");
    }

    @Test
    void upgradesAsItIs() throws IOException {
        try (Lab lab = Lab.start(shop(), folder);
                DatabaseOperator db = DatabaseOperator.start(lab.controlPlane().api(), "db", "orders", 3);
                ReadyEndpoints web = new ReadyEndpoints(lab.controlPlane().api(), "shop", "web")) {
            Tool tool = lab.tool("operator");
            lab.grantRightsToApply();

            String check = tool.run("check --cluster shop --to 1.34 " + Lab.AS_OF)
                    .expect(0)
                    .out();
            assertThat(check).contains("shop/catalog-mysql", "switchover", "owned by eksctl");
            assertThat(tool.run(PLAN).expect(0).out()).doesNotContain("permission");
            aMissingPermissionStopsTheRunBeforeItsFirstChange(lab, tool);

            // Cluster Autoscaler supports only its own minor version, so it is the one manual step of each stage.
            for (String version : List.of("1.33", "1.34")) {
                assertThat(tool.run(APPLY).expect(5).out())
                        .contains("cluster-autoscaler")
                        .doesNotContain("istio");
                setImage(lab, "kube-system", "cluster-autoscaler", AUTOSCALER + version + ".1");
            }
            assertThat(tool.run(APPLY).expect(0).out()).contains("metadata.version");
            tool.run(Lab.VERIFY + " --plan plan.json").expect(0);

            assertThat(lab.ask(LabFleet::nodes)).extracting(Node::kubelet).containsOnly(TARGET);
            assertThat(lab.aws().iam().denials()).isEmpty();

            assertThat(web.fewest()).isGreaterThanOrEqualTo(2);
            assertThat(db.switchovers()).isPositive();
            assertThat(db.primaryWasLost()).isFalse();
            if (RecordedAddons.arePresent()) {
                assertThat(Stream.of("amazon-cloudwatch-observability", "aws-efs-csi-driver")
                                .map(name -> lab.eks()
                                        .addon(name)
                                        .orElseThrow()
                                        .version()
                                        .toString()))
                        .containsExactly("v4.3.1-eksbuild.1", "v2.1.11-eksbuild.1");
            }
        }
    }

    private static void aMissingPermissionStopsTheRunBeforeItsFirstChange(Lab lab, Tool tool) throws IOException {
        lab.aws()
                .iam()
                .attach(Json.MAPPER
                        .readTree(Files.readString(Path.of("src/test/resources/formats/v1/permissions.json")))
                        .path("iam"));
        assertThat(tool.run(APPLY).expect(3).err()).contains("ec2:RunInstances", "ec2:CreateTags", "iam:PassRole");
        lab.grantRightsToApply();

        lab.aws().tokenReviews().groups("upshift-read");
        assertThat(tool.run(APPLY).expect(3).err().replaceAll("\\s+", " "))
                .contains("create secrets in namespace kube-system");
        lab.grantRightsToApply();

        assertThat(lab.updates(UpdateSubject.CLUSTER)).isEmpty();
    }

    private static void setImage(Lab lab, String namespace, String name, String image) {
        Api api = lab.controlPlane().api();
        String path = "/apis/apps/v1/namespaces/" + namespace + "/deployments/" + name;
        JsonNode container = api.find(path).orElseThrow().at("/spec/template/spec/containers/0/name");
        api.patch(
                path,
                YamlTemplates.object(
                        "spec: {template: {spec: {containers: [{name: %s, image: %s}]}}}", container, image));
        Await.until(name + " to roll out", () -> lab.ask(LabFleet::hasSettled));
    }
}
