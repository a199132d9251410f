package dev.upshift.lab;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.lab.cluster.Api;
import dev.upshift.lab.cluster.Await;
import dev.upshift.lab.cluster.Programs;
import dev.upshift.lab.cluster.YamlTemplates;
import dev.upshift.lab.tool.Tool;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The packaged tool and a real helm upgrade charts that are shaped like the real ones, on a real control plane. */
class ControllersIT {
    private static final String APPLY = " --supersede " + Lab.BRISKLY + " " + Lab.AS_OF;
    private static final String PLAN = "plan controller --cluster shop " + Lab.AS_OF + " --name ";
    private static final String ACCOUNT = "111122223333";
    private static final String SECRET = "canary-7f3a";
    private static final String KARPENTER = "/apis/apps/v1/namespaces/ops/deployments/nodes";

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    private Path folder;

    @ParameterizedTest
    @CsvSource({"3.19.0, false", "4.2.0, true"})
    void crdsMoveValuesSurviveAFailureRollsBackAndAKillResumes(String version, boolean throughKubeconfig)
            throws IOException {
        Path programs = Programs.ofThisMachine().bin("kubernetes-helm", version);
        ClusterSpec spec = ClusterSpec.cluster("shop", "1.32")
                .zones(1)
                .with(GroupSpec.named("system").nodes(1));
        try (Lab lab = Lab.start(spec, folder);
                ChartRepository charts = new ChartRepository(
                        folder.resolve("charts"),
                        programs.resolve("helm"),
                        lab.controlPlane().kubeconfig())) {
            Api api = lab.controlPlane().api();
            install(charts, api);
            Tool tool = lab.tool("operator").withPath(programs);
            Files.createDirectories(tool.folder());
            Files.writeString(
                    tool.folder().resolve("upshift.yaml"),
                    "charts: {karpenter: {repository: '%s'}, aws-load-balancer-controller: {repository: ../charts}}"
                            .formatted(charts.url()));
            Files.writeString(tool.folder().resolve("brief.yaml"), "timeouts: {rollout: 2s}");
            String apply = APPLY
                    + (throughKubeconfig ? " --kubeconfig " + lab.controlPlane().kubeconfig() : "");

            if (!throughKubeconfig) {
                assertThat(lab.tool("operator")
                                .withPath(folder)
                                .runAlone(PLAN + "karpenter --to 1.9 --unpin-image karpenter")
                                .expect(2)
                                .err())
                        .contains("helm is not on the PATH");
                assertThat(tool.run(PLAN + "karpenter --to 1.8 --unpin-image karpenter")
                                .expect(2)
                                .err()
                                .replaceAll("\\s+", " "))
                        .contains("could not be downloaded");
            }
            aKillInMidUpgradeResumes(tool, api, apply);
            assertThat(charts.helm("get", "values", "nodes", "--namespace=ops", "--output=json"))
                    .contains(SECRET, "\"replicas\":2")
                    .doesNotContain("tag");
            assertThat(api.find(KARPENTER).orElseThrow().toString()).contains("--account=" + ACCOUNT);
            aFailureRollsBack(tool, api, apply);
            aPostRendererStopsTheRunBeforeAnyChange(tool, api, charts, apply);
            bothCrdFilesAreApplied(tool, api, apply);
            try (Stream<Path> files = Files.list(tool.folder())) {
                assertThat(files.filter(Files::isRegularFile))
                        .allSatisfy(file -> assertThat(file).content().doesNotContain(SECRET));
            }
        }
    }

    private static void install(ChartRepository charts, Api api) throws IOException {
        for (String version : List.of("1.9.2", "1.10.2")) {
            charts.publish("karpenter", version, version);
            charts.publish("karpenter-crd", version, version);
        }
        charts.index();
        charts.publish("aws-load-balancer-controller", "1.17.1", "v2.17.1");
        charts.helm(
                "install",
                "nodes",
                charts.publish("karpenter", "1.2.1", "1.2.1"),
                "--namespace=ops",
                "--create-namespace",
                "--set=account=" + ACCOUNT
                        + ",replicas=2,controller.image.tag=1.2.1,controller.env[0].name=TOKEN,controller.env[0].value="
                        + SECRET);
        charts.helm(
                "install",
                "balancer",
                charts.publish("aws-load-balancer-controller", "1.8.4", "v2.8.3"),
                "--namespace=ops");
        api.create(
                YamlTemplates.object(
                        "{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: default}, status: {conditions: [{type: Ready, status: 'True'}]}}"));
        Await.until(
                "Karpenter",
                () -> api.find(KARPENTER)
                                .orElseThrow()
                                .at("/status/readyReplicas")
                                .asInt(0)
                        == 2);
    }

    private static void aKillInMidUpgradeResumes(Tool tool, Api api, String apply) {
        tool.run(PLAN + "karpenter --to 1.9 --unpin-image karpenter --save up.json")
                .expect(0);
        api.create(YamlTemplates.object("{apiVersion: v1, kind: ConfigMap, metadata: {namespace: ops, name: stall}}"));
        try (Tool.Run run = tool.start("apply up.json" + apply)) {
            run.await(
                    "helm to stall",
                    () -> api.find("/apis/batch/v1/namespaces/ops/jobs/stall").isPresent());
            run.process().killWithDescendants();
        }
        api.delete("/api/v1/namespaces/ops/configmaps/stall", YamlTemplates.object("{}"));

        assertThat(tool.run("apply up.json" + apply).expect(0).err()).contains("Discarding revision 2");
        assertThat(imageOf(api, KARPENTER)).endsWith(":1.9.2");
        assertThat(crdOf(api, "nodepools.karpenter.sh")).contains("From 1.9.2.", "karpenter-crd");
    }

    private static void aFailureRollsBack(Tool tool, Api api, String apply) {
        tool.run(PLAN + "karpenter --to 1.10 --save bad.json").expect(0);

        assertThat(tool.run("apply bad.json --config brief.yaml" + apply)
                        .expect(1)
                        .err()
                        .replaceAll("\\s+", " "))
                .contains("rolled it back to chart 1.9.2");
        assertThat(imageOf(api, KARPENTER)).endsWith(":1.9.2");
        assertThat(crdOf(api, "nodepools.karpenter.sh")).contains("From 1.10.2.");
        assertThat(api.find("/apis/karpenter.sh/v1/nodepools/default")).isPresent();
    }

    private void aPostRendererStopsTheRunBeforeAnyChange(Tool tool, Api api, ChartRepository charts, String apply)
            throws IOException {
        String installed =
                folder.resolve("charts/aws-load-balancer-controller-1.8.4.tgz").toString();
        tool.run(PLAN + "aws-load-balancer-controller --to 2.17 --save patched.json")
                .expect(0);
        charts.helm(
                "upgrade",
                "balancer",
                installed,
                "--namespace=ops",
                charts.postRenderer("patch", "s/^  name: balancer$/&\\n  labels: {team: " + SECRET + "}/"));

        assertThat(tool.run("apply patched.json" + apply).expect(3).err().replaceAll("\\s+", " "))
                .contains("metadata.labels.team of Deployment balancer would be removed")
                .doesNotContain(SECRET);
        assertThat(crdOf(api, "ingressclassparams.elbv2.k8s.aws")).contains("From v2.8.3.");
        tool.run(PLAN + "aws-load-balancer-controller --to 2.17").expect(3);

        charts.helm("upgrade", "balancer", installed, "--namespace=ops");
    }

    private static void bothCrdFilesAreApplied(Tool tool, Api api, String apply) {
        tool.run(PLAN + "aws-load-balancer-controller --to 2.17 --save balancer.json")
                .expect(0);
        tool.run("apply balancer.json" + apply).expect(0);

        assertThat(imageOf(api, "/apis/apps/v1/namespaces/ops/deployments/balancer"))
                .endsWith(":v2.17.1");
        assertThat(Stream.of("ingressclassparams.elbv2.k8s.aws", "loadbalancerconfigurations.gateway.k8s.aws"))
                .allSatisfy(name -> assertThat(crdOf(api, name)).contains("From v2.17.1."));
    }

    private static String imageOf(Api api, String deployment) {
        return api.find(deployment)
                .orElseThrow()
                .at("/spec/template/spec/containers/0/image")
                .asString();
    }

    private static String crdOf(Api api, String name) {
        return api.find("/apis/apiextensions.k8s.io/v1/customresourcedefinitions/" + name)
                .orElseThrow()
                .toString();
    }
}
