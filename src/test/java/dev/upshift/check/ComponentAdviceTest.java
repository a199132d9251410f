package dev.upshift.check;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.Finding;
import dev.upshift.model.Names;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Source;
import dev.upshift.model.kube.ApiUse;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code check} says about the components of a cluster at 1.32. */
class ComponentAdviceTest {
    private static final String EXTERNAL_SECRETS = "r.example/external-secrets/external-secrets:v0.16.2";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            mirror.example/karpenter/controller:1.6.6@sha256:0 | 1.34 |
            mirror.example/karpenter/controller:1.3.3  | 1.34 | blocker 1.33 Move to Karpenter 1.9.2 before Kubernetes 1.33.
            mirror.example/karpenter/controller:1.6.5  | 1.36 | blocker 1.34 Move to Karpenter 1.14.1 before Kubernetes 1.34. Upgrading past 1.12 may replace all of its nodes.
            jetstack/cert-manager-controller:v1.18.1   | 1.36 | warning 1.34 Move to cert-manager 1.19, then 1.20, then 1.21 before Kubernetes 1.34, one minor version at a time.
            istio/pilot:1.25.2                         | 1.34 | warning 1.33 Move to Istio 1.26, then 1.27, then 1.28 before Kubernetes 1.33, one minor version at a time. Restart its sidecars and gateways after each upgrade.
            registry.istio.io/release/pilot:1.30.1     | 1.37 | warning 1.37 Look for a newer one before you upgrade to Kubernetes 1.37.
            autoscaling/cluster-autoscaler:v1.32.1     | 1.34 | warning 1.33 Move to Cluster Autoscaler 1.33 on Kubernetes 1.33; 1.34 on Kubernetes 1.34.
            quay.io/argoproj/argocd:v3.4.1             | 1.37 | warning 1.36 Move to Argo CD 3.6 before Kubernetes 1.36.
            quay.io/strimzi/operator:0.43.0            | 1.33 | blocker 1.33 Move to Strimzi 0.45.1 before Kubernetes 1.33. Check that the release supports your Kafka version. From 0.46 it cannot run ZooKeeper.
            quay.io/strimzi/operator:0.45.1            | 1.36 |
            kedacore/keda:2.20.0                       | 1.36 | warning 1.36 Look for a newer one before you upgrade to Kubernetes 1.36.
            kedacore/keda:9.0.0                        | 1.33 | warning null Look it up in its documentation.
            kedacore/keda:latest                       | 1.33 | warning null Look it up in its documentation.
            eks/aws-load-balancer-controller:v2.13.0   | 1.37 |
            other/controller:1.0.0                     | 1.37 |
            """)
    void aComponentGetsOneFindingWithItsWholeRoute(String image, String target, String advice) {
        assertThat(running(image).check(target).stream()
                        .filter(finding -> finding.rule().text().startsWith("component-"))
                        .map(finding -> Names.of(finding.severity()) + " " + finding.hop() + " " + finding.fix())
                        .collect(joining(";")))
                .isEqualTo(requireNonNullElse(advice, ""));
    }

    @Test
    void anApiThatTheRouteDropsIsNamedUnlessNothingUsesIt() {
        Scene scene = running(EXTERNAL_SECRETS);
        assertThat(adviceIn(scene)).contains("Convert any external-secrets.io/v1beta1 objects before 0.17");

        scene.set("/inventory/checkedApis", "[external-secrets.io/v1beta1]");
        assertThat(adviceIn(scene)).doesNotContain("v1beta1");

        scene.add(
                "/inventory/apiUses",
                new ApiUse(
                        new ObjectRef("external-secrets.io/v1beta1", "ExternalSecret", "shop", "db"),
                        Source.of(Source.Type.LAST_APPLIED)));
        assertThat(adviceIn(scene))
                .contains("Convert ExternalSecret shop/db from external-secrets.io/v1beta1 before 0.17");
    }

    @Test
    void theRetirementOfIngressNginxDoesNotWaitForAKubernetesVersion() {
        Scene scene = running("registry.k8s.io/ingress-nginx/controller:v1.14.0");

        assertThat(Scene.verdicts(scene.check("1.33"))).contains("warning ingress-nginx-retired");
    }

    @Test
    void aGateBlocksOnlyForWhatIsKnownToBreak() {
        assertThat(Scene.verdicts(running("quay.io/strimzi/operator:0.45.0").beforeUpgrade()))
                .contains("blocker component-version");
        assertThat(running("istio/pilot:1.25.2").beforeUpgrade()).noneMatch(Finding::blocks);
    }

    private static String adviceIn(Scene scene) {
        return scene.check("1.33").stream()
                .filter(finding -> finding.rule().text().equals("component-version"))
                .findFirst()
                .orElseThrow()
                .fix();
    }

    private static Scene running(String image) {
        return Scene.of(ClusterSpec.cluster("shop", "1.32")
                .with(GroupSpec.named("general"))
                .with(WorkloadSpec.deployment("tools", "it").image(image)));
    }
}
