package dev.upshift.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.Owner;
import dev.upshift.model.controller.NodePool;
import dev.upshift.model.controller.Revision;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.ControllerSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import dev.upshift.store.Json;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Which components an upgrade has steps for, and how their manual steps are shown and rehearsed. */
class ComponentCommandsTest {
    private static final String PLAN = "plan upgrade --sandbox box --to %s --save p.json -o json";
    private static final String ISTIO_CHARTS =
            "charts: {istio: {repository: 'https://charts.example', versions: {1.26.4: 1.26.4, 1.27.1: 1.27.1, 1.28.1: 1.28.1}}}";

    @TempDir
    private Path folder;

    private static ControllerSpec istio() {
        return ControllerSpec.of("istiod", "r.example/istio/pilot:1.25.2", "1.25.2");
    }

    private static ControllerSpec externalSecrets() {
        return ControllerSpec.of("external-secrets", "r.example/external-secrets/external-secrets:v0.15.1", "0.15.1");
    }

    private static ControllerSpec karpenter() {
        return ControllerSpec.karpenter("1.3.3", "system").nodePool("default", NodePool.Budget.DEFAULT);
    }

    private static ClusterSpec cluster(ControllerSpec... components) {
        ClusterSpec spec = ClusterSpec.cluster("shop", "1.32")
                .with(GroupSpec.named("system").nodes(3));
        Stream.of(components).forEach(spec::with);
        return spec;
    }

    private Shell shell(ClusterSpec spec, String settings) {
        Shell shell = new Shell(folder).withSandbox(spec);
        shell.write("upshift.yaml", settings);
        return shell;
    }

    private static JsonNode plan(Shell shell, String to) {
        return shell.run(PLAN.formatted(to)).expect(0).json();
    }

    /** The ids of the steps for components, drift holds and the control plane, with a star on the manual ones. */
    private static List<String> steps(JsonNode plan) {
        return plan.path("steps")
                .valueStream()
                .map(step -> step.path("id").asString().replace("controller/", "")
                        + (step.at("/action/type").asString().equals("handoff") ? "*" : ""))
                .filter(id -> id.matches(".*(@|control-plane|hold|release).*")
                        && !id.endsWith("/crds")
                        && !id.contains("/addon/"))
                .toList();
    }

    /** Edits the sandbox's snapshot, and saves it as {@code s.json}. */
    private static void snapshot(Shell shell, Consumer<ObjectNode> edit) {
        shell.run("snapshot --sandbox box --save s.json").expect(0);
        ObjectNode snapshot = Json.objectIn(shell.read("s.json")).orElseThrow();
        edit.accept(snapshot);
        shell.write("s.json", snapshot.toString());
    }

    private static JsonNode yaml(String text) {
        return Json.objectIn("value: " + text).orElseThrow().path("value");
    }

    private static List<JsonNode> findings(JsonNode document, String rule) {
        return document.path("findings")
                .valueStream()
                .filter(finding -> finding.path("rule").asString().equals(rule))
                .toList();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {}                               | 1.33/control-plane
            components: {istio: skip}        | 1.33/control-plane
            components: {istio: upgrade}     | 1.33/istio@1.26/upgrade* 1.33/control-plane
            CHARTS                           | 1.33/istio@1.26.4/upgrade 1.33/control-plane
            CHARTS~components: {istio: manual} | 1.33/istio@1.26.4/upgrade* 1.33/control-plane
            CHARTS~components: {istio: skip}   | 1.33/control-plane
            """)
    void aTestedRangeGetsAStepOnlyIfTheSettingsAsk(String settings, String expected) {
        Shell shell =
                shell(cluster(istio()), settings.replace("CHARTS", ISTIO_CHARTS).replace('~', '\n'));

        JsonNode plan = plan(shell, "1.33");

        assertThat(String.join(" ", steps(plan))).isEqualTo(expected);
        List<JsonNode> checked = findings(
                shell.run("check --sandbox box --to 1.33 -o json").expect(0).json(), "component-version");
        assertThat(checked).hasSize(1);
        assertThat(findings(plan, "component-version")).isEqualTo(expected.contains("istio") ? List.of() : checked);
    }

    @ParameterizedTest
    @CsvSource({"check", "plan upgrade"})
    void aMisspeltComponentIsRefused(String command) {
        assertThat(shell(cluster(), "components: {certmanger: skip}")
                        .run(command + " --sandbox box --to 1.33")
                        .expect(2)
                        .err())
                .contains("components.certmanger", "Did you mean cert-manager?");
    }

    @Test
    void skippingWhatIsKnownToBreakLeavesItsBlocker() {
        assertThat(shell(cluster(karpenter()), "components: {karpenter: skip}")
                        .run("plan upgrade --sandbox box --to 1.34")
                        .expect(3)
                        .err())
                .contains("component-version");
    }

    @Test
    void helmTakesIstioThroughEveryMinorVersion() {
        Shell shell = shell(cluster(istio()), ISTIO_CHARTS);

        assertThat(steps(plan(shell, "1.34")))
                .startsWith("1.33/istio@1.26.4/upgrade", "1.33/istio@1.27.1/upgrade", "1.33/istio@1.28.1/upgrade");
        assertThat(findings(shell.run("check --sandbox box --to 1.34 -o json").json(), "component-version")
                        .toString())
                .contains("1.26.4, then 1.27.1, then 1.28.1");
        shell.run("apply p.json --yes --all-stages").expect(0);
    }

    @Test
    void helmDoesNotLeaveSidecarsTwoMinorVersionsBehind() {
        ClusterSpec meshed = cluster(istio())
                .with(WorkloadSpec.deployment("shop", "web").label("security.istio.io/tlsMode", "istio"));

        JsonNode plan = plan(shell(meshed, ISTIO_CHARTS), "1.34");

        assertThat(steps(plan))
                .startsWith("1.33/istio@1.26.4/upgrade", "1.33/istio@1.27.1/upgrade*", "1.33/istio@1.28.1/upgrade*");
        assertThat(plan.toString())
                .contains("restart every pod whose sidecar is older than 1.26", "Deployment shop/web");
    }

    @Test
    void istiosGlobalTagIsAPinnedImage() {
        List<String> pins = Revision.pinsIn(yaml("{global: {tag: 1.25.2}, podLabels: {tag: blue}}"));
        Revision pinned = new Revision(2, Revision.State.DEPLOYED, "istiod", "1.25.2", false, false, pins);

        assertThat(pins).containsExactly("global.tag");
        assertThat(shell(cluster(istio().with(pinned)), ISTIO_CHARTS)
                        .run(PLAN.formatted("1.33"))
                        .expect(3)
                        .out())
                .contains("image-pinned", "global.tag");
    }

    @Test
    void objectsAreConvertedBeforeTheReleaseThatDropsTheirApi() {
        Shell shell = shell(
                cluster(externalSecrets()),
                "charts: {external-secrets: {repository: 'https://charts.example', versions: {0.16.2: 0.16.2, 0.17.0: 0.17.0}}}");
        snapshot(shell, snapshot -> {
            snapshot.withObject("/inventory")
                    .set("checkedApis", yaml("[external-secrets.io/v1alpha1, external-secrets.io/v1beta1]"));
            snapshot.withArray("/inventory/apiUses")
                    .add(
                            yaml(
                                    "{object: {apiVersion: external-secrets.io/v1beta1, kind: ExternalSecret, namespace: shop, name: db}, source: {type: last-applied}}"));
        });
        shell.run("sandbox create copy --from s.json").expect(0);

        assertThat(steps(shell.run("plan upgrade --sandbox copy --to 1.33 --save p.json -o json")
                        .expect(0)
                        .json()))
                .containsExactly(
                        "1.33/external-secrets@0.16.2/upgrade",
                        "1.33/external-secrets@0.17.0/api/external-secrets.io/v1beta1*",
                        "1.33/control-plane",
                        "1.33/external-secrets@0.17.0/upgrade");
        shell.run("rehearse p.json --sandbox copy").expect(0);
        assertThat(shell.run("apply p.json --yes").expect(5).out())
                .contains("ExternalSecret shop/db", "apiVersion: external-secrets.io/v1");
    }

    @ParameterizedTest
    @CsvSource({"lockstep", "skew", "offline"})
    void aRehearsalFinishesEveryManualUpgrade(String strategy) {
        Shell shell =
                shell(cluster(externalSecrets(), istio()), "components: {external-secrets: upgrade, istio: manual}");

        JsonNode plan = shell.run(PLAN.formatted("1.34") + " --strategy " + strategy)
                .expect(0)
                .json();

        assertThat(steps(plan).stream()
                        .filter(id -> id.matches(".*external-secrets@[\\d.]+/upgrade\\*"))
                        .map(id -> id.replaceAll(".*@|/.*", "")))
                .containsExactly("0.16", "0.17", "0.18", "0.19", "0.20");
        shell.run("rehearse p.json --sandbox box").expect(0);
    }

    @Test
    void manualStepsAreShownTogetherAndNoTemporaryChangeWaitsForThem() {
        ClusterSpec spec = cluster(
                        karpenter(),
                        istio(),
                        ControllerSpec.of("keda", "r.example/kedacore/keda:2.17.0", "2.17.0")
                                .ownedBy(Owner.ARGO_CD),
                        ControllerSpec.of("cluster-autoscaler", "r.example/cluster-autoscaler:v1.32.1", "9.46.0"))
                .karpenterNodes("default", 1, "1.32");
        Shell shell = shell(spec, "components: {istio: manual, keda: upgrade}");

        assertThat(steps(plan(shell, "1.33")))
                .startsWith("1.33/istio@1.26/upgrade*", "1.33/keda@2.18/upgrade*")
                .endsWith("1.33/cluster-autoscaler@1.33/upgrade*");
        assertThat(shell.run("apply p.json --yes").expect(5).out())
                .contains("istio at 1.26", "keda at 2.18")
                .contains(
                        "helm upgrade istiod istiod --repo https://istio-release.storage.googleapis.com/charts --version '~1.26.0'")
                .doesNotContain("Temporary changes");
        shell.run("rehearse p.json --sandbox box").expect(0);
    }

    @Test
    void aManualUpgradeThatMayReplaceNodesComesAfterTheHold() {
        Shell shell =
                shell(cluster(karpenter()).karpenterNodes("default", 1, "1.32"), "components: {karpenter: manual}");

        assertThat(steps(plan(shell, "1.34")).get(0)).isEqualTo("1.33/karpenter@1.9.2/upgrade*");
        assertThat(steps(plan(shell, "1.36")).get(1)).isEqualTo("1.33/karpenter@1.14.1/upgrade*");
    }

    @Test
    void aManualStepNamesTheApplicationThatDeliversTheComponent() {
        Shell shell = shell(cluster(istio().ownedBy(Owner.ARGO_CD)), "components: {istio: upgrade}");
        snapshot(
                shell,
                snapshot -> snapshot.withObject("/surroundings/controllers/installations/0")
                        .set("deliveredBy", yaml("{kind: Application, name: mesh}")));

        assertThat(shell.run("plan upgrade --snapshot s.json --to 1.33 -o json")
                        .expect(0)
                        .out())
                .contains("In the Argo CD Application mesh", "spec.source.targetRevision: ~1.26.0");
    }

    @Test
    void aCopyKeepsOrdinaryReleasesAndTheirManualStepsAreReal() {
        Shell shell = shell(cluster(), "{}");
        snapshot(
                shell,
                snapshot -> snapshot.withArray("/inventory/releases")
                        .add(
                                yaml(
                                        "{namespace: ops, name: grafana, revision: 3, chart: grafana, chartVersion: 7.0.0, appVersion: 10.0.0}")));
        shell.run("sandbox create copy --from s.json").expect(0);
        shell.write("r.yaml", "kind: release-file\nkubernetes: 1.33\napps: {grafana: 8.0.0}");

        assertThat(shell.run("release export --sandbox copy").expect(0).out()).contains("grafana");
        shell.run("plan upgrade --sandbox copy --release r.yaml --save p.json").expect(0);
        shell.run("rehearse p.json --sandbox copy").expect(0);
        assertThat(shell.run("apply p.json --yes").expect(5).out()).contains("ops/grafana is still at 7.0.0");

        shell.run("plan upgrade --snapshot s.json --release r.yaml --save absent.json")
                .expect(0);
        assertThat(shell.run("apply absent.json --yes").expect(5).out())
                .contains("ops/grafana has no deployed revision");
    }
}
