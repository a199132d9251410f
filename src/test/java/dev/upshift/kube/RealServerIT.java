package dev.upshift.kube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.upshift.app.Permissions;
import dev.upshift.lab.aws.ShopPermissions;
import dev.upshift.lab.cluster.Api;
import dev.upshift.lab.cluster.Await;
import dev.upshift.lab.cluster.ControlPlane;
import dev.upshift.lab.cluster.KubeconfigFile;
import dev.upshift.lab.cluster.LabFleet;
import dev.upshift.lab.cluster.YamlTemplates;
import dev.upshift.model.DefaultAddon;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.controller.AmiChoice;
import dev.upshift.model.controller.KarpenterEvent;
import dev.upshift.model.controller.NodeClass;
import dev.upshift.model.controller.NodePool;
import dev.upshift.model.kube.AddonInstall;
import dev.upshift.model.kube.AddonSetting;
import dev.upshift.model.kube.Image;
import dev.upshift.model.kube.Node;
import dev.upshift.port.KarpenterPort;
import dev.upshift.port.PortException;
import dev.upshift.sandbox.fleet.AddonWorkload;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** The contract through the adapter on a real control plane, and what only a real API server can show. */
class RealServerIT extends WorkloadContract {
    private ControlPlane controlPlane;
    private LabFleet lab;
    private TestAccess access;
    private KubeSession session;

    @Override
    void connect(Path folder) {
        controlPlane = new ControlPlane(folder);
        lab = new LabFleet(controlPlane);
        access = new TestAccess(controlPlane.endpoint(), controlPlane.authority());
        session = access.open(controlPlane.kubeconfig(), null, Map.of());
        fleet = lab;
        kube = session.kube();
        lease = session.lease();
        backups = session.backups();
    }

    @Test
    void changesTheFailurePolicyOfOneWebhookAlone() {
        // They guard a resource that nothing here writes, so the API server never dials them.
        String rest = """
            sideEffects: None, admissionReviewVersions: [v1], clientConfig: {service: {namespace: shop, name: hook}},
            rules: [{apiGroups: [example.com], apiVersions: [v1], operations: [CREATE], resources: [widgets]}]""";
        controlPlane.api().create(YamlTemplates.object("""
            {apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration, metadata: {name: pair},
             webhooks: [{name: a.example.com, REST}, {name: b.example.com, REST}]}""".replace("REST", rest)));
        ObjectRef pair = ObjectRef.of("MutatingWebhookConfiguration", "pair");

        kube.setFailsClosed(pair, "b.example.com", false);

        assertThat(kube.failsClosed(pair, "a.example.com")).contains(true);
        assertThat(kube.failsClosed(pair, "b.example.com")).contains(false);
        assertThat(kube.failsClosed(pair, "c.example.com")).isEmpty();
    }

    @Override
    void await(String what, BooleanSupplier condition) {
        Await.until(what, () -> {
            fleet.advance(Instant.now());
            return condition.getAsBoolean();
        });
    }

    @AfterAll
    void stopCluster() {
        try (ControlPlane processes = controlPlane;
                LabFleet kubelets = lab;
                KubeSession connection = session) {
            // Closed in reverse order, each only if it was started.
        }
    }

    @Test
    void namesTheRightThatAnIdentityLacks(@TempDir Path folder) {
        Path kubeconfig = KubeconfigFile.write(
                folder.resolve("config"),
                KubeconfigFile.cluster(controlPlane.endpoint(), controlPlane.authority()),
                KubeconfigFile.user(controlPlane.authority().issue("CN=visitor")));

        try (KubeSession visitor = access.open(kubeconfig, null, Map.of())) {
            assertThatThrownBy(visitor.kube()::pdbs)
                    .isInstanceOfSatisfying(
                            PortException.class, e -> assertThat(e.permission()).contains("list poddisruptionbudgets"));
        }
    }

    @Test
    void tellsAnIdentityThatTheClusterDoesNotKnowToGetAnAccessEntry() {
        try (KubeSession stranger = access.open(null, null, Map.of())) {
            assertThatThrownBy(stranger.kube()::nodes)
                    .isInstanceOfSatisfying(
                            PortException.class,
                            e -> assertThat(e.problem().fix()).contains("access entry"));
        }
    }

    @Test
    void steersKarpenterUnderTheManualsRolesAndPutsAllBackExactly(@TempDir Path folder) {
        Api api = controlPlane.api();
        api.define("karpenter.sh", "v1", "NodePool", false);
        api.define("karpenter.k8s.aws", "v1", "EC2NodeClass", false);
        api.create(YamlTemplates.object("""
        {apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: own},
         spec: {limits: {cpu: 100, memory: 1Ti}, template: {spec: {nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: own}}},
                disruption: {consolidateAfter: 1m, budgets: [{nodes: '5', reasons: [Empty], schedule: '@daily', duration: 1h}]}}}"""));
        api.create(
                YamlTemplates.object(
                        "{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: auto}, spec: {template: {spec: {nodeClassRef: {group: eks.amazonaws.com}}}}}"));
        api.create(
                YamlTemplates.object(
                        "{apiVersion: karpenter.k8s.aws/v1, kind: EC2NodeClass, metadata: {name: own}, spec: {amiSelectorTerms: [{alias: al2023@latest}]}}"));
        controlPlane
                .rbac()
                .create(ShopPermissions.of(new Permissions.Need(true, false, List.of()))
                        .rbac());
        Supplier<List<JsonNode>> specs =
                () -> Stream.of("karpenter.sh/v1/nodepools", "karpenter.k8s.aws/v1/ec2nodeclasses")
                        .flatMap(path -> api.list("/apis/" + path).stream())
                        .map(object -> object.path("spec"))
                        .toList();
        List<JsonNode> before = specs.get();
        JsonNode owners =
                api.find("/apis/karpenter.sh/v1/nodepools/own").orElseThrow().at("/metadata/managedFields");
        Path kubeconfig = KubeconfigFile.write(
                folder.resolve("config"),
                KubeconfigFile.cluster(controlPlane.endpoint(), controlPlane.authority()),
                KubeconfigFile.user(controlPlane.authority().issue("CN=operator,O=upshift-read,O=upshift-apply")));

        try (KubeSession operator = access.open(kubeconfig, null, Map.of())) {
            KarpenterPort.Writer port = operator.karpenter();
            NodePool pool = port.nodePools().get(0);
            NodeClass nodeClass = port.nodeClasses().get(0);
            AmiChoice named = new AmiChoice("AL2023", List.of(YamlTemplates.object("{name: node-*}")));
            port.setBudgets("own", List.of(NodePool.Budget.HOLD));
            port.setCpuLimit("own", YamlTemplates.value("'0'"));
            port.setAmis("own", named);
            port.createTestPool("test", "own");
            operator.kube().deleteNodes(List.of("gone"));
            assertThat(port.nodePools())
                    .extracting(NodePool::name, NodePool::neverDrifts, NodePool::launchesNothing)
                    .containsExactly(tuple("own", true, true), tuple("test", false, false));
            assertThat(port.nodeClasses()).containsExactly(nodeClass.with(named));

            port.setBudgets("own", pool.budgets());
            port.setCpuLimit("own", pool.cpuLimit());
            port.setAmis("own", nodeClass.amis());
            port.deleteTestPool("test");
            port.deleteTestPool("own");
        }

        assertThat(specs.get()).isEqualTo(before);
        assertThat(api.find("/apis/karpenter.sh/v1/nodepools/own").orElseThrow().at("/metadata/managedFields"))
                .as("a server-side apply by Helm 4 conflicts with any other owner")
                .isEqualTo(owners);
    }

    @Test
    void readsKarpentersEventsAndNoOthers() {
        for (String about : List.of("apiVersion: karpenter.sh/v1, kind: NodeClaim", "apiVersion: v1, kind: Node")) {
            controlPlane
                    .api()
                    .create(YamlTemplates.object(
                            "{apiVersion: v1, kind: Event, metadata: {namespace: default, generateName: own.}, involvedObject: {%s, name: own-x}, reason: DisruptionBlocked, message: why, lastTimestamp: '2026-12-01T00:00:00Z'}"
                                    .formatted(about)));
        }

        assertThat(session.karpenter().karpenterEvents())
                .containsExactly(new KarpenterEvent(
                        ObjectRef.of("NodeClaim", "own-x"),
                        "DisruptionBlocked",
                        "why",
                        Instant.parse("2026-12-01T00:00:00Z")));
    }

    @Test
    void aBackupTooLargeForASecretIsPacked() {
        String content = "a CRD's description. ".repeat(100_000);

        backups.create("large", content);

        assertThat(backups.read("large")).contains(content);
    }

    @Test
    void readsAListOfSeveralPages() {
        controlPlane.api().create(YamlTemplates.object("{apiVersion: v1, kind: Namespace, metadata: {name: many}}"));
        IntStream.range(0, 510)
                .parallel()
                .forEach(index -> controlPlane
                        .api()
                        .create(YamlTemplates.object(
                                "{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {namespace: many, name: %s},"
                                        + " spec: {defaultBackend: {service: {name: web, port: {number: 80}}}}}",
                                "site-" + index)));

        assertThat(kube.loadBalancers())
                .filteredOn(balancer -> balancer.object().kind().equals("Ingress"))
                .hasSize(510)
                .doesNotHaveDuplicates();
    }

    @Test
    void exportsAnAddonSoThatItCanBePutBackAfterItHasChanged() {
        AddonWorkload proxy = new AddonWorkload(
                "kube-proxy",
                DefaultAddon.KUBE_PROXY.workload(),
                new Image("registry.example/kube-proxy:v1.33.0"),
                Owner.UPSHIFT,
                null,
                List.of(new AddonSetting("nodeSelector", YamlTemplates.value("{%s: base}", Node.NODEGROUP_LABEL))));
        fleet.installAddon(withSetting(proxy, "mode", YamlTemplates.value("ipvs")));
        Optional<AddonInstall> before = kube.addonInstall(DefaultAddon.KUBE_PROXY);
        JsonNode backup = kube.exportAddon(DefaultAddon.KUBE_PROXY);
        fleet.installAddon(proxy.withImage(new Image("registry.example/kube-proxy:v1.33.5")));
        assertThat(kube.addonInstall(DefaultAddon.KUBE_PROXY)).isNotEqualTo(before);

        backup.path("items").forEach(controlPlane.api()::put);

        assertThat(kube.addonInstall(DefaultAddon.KUBE_PROXY)).isEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theCanarysMarkKeepsClusterAutoscalerAwayAndRemovesOnlyItsOwnAnnotation(boolean protectedBefore) {
        String name = "annotated-" + protectedBefore;
        String path = "/api/v1/nodes/" + name;
        Api api = controlPlane.api();
        fleet.join(node(name, "annotated"));
        if (protectedBefore) {
            api.patch(path, YamlTemplates.object("{metadata: {annotations: {%s: 'true'}}}", Node.NO_SCALE_DOWN));
        }
        BooleanSupplier isProtected = () -> api.find(path)
                .orElseThrow()
                .at("/metadata/annotations")
                .path(Node.NO_SCALE_DOWN)
                .asString("")
                .equals("true");
        // A resumed run marks again, and must not then take its own annotation for someone else's.
        kube.setCanaryMark(name, true);
        kube.setCanaryMark(name, true);
        assertThat(isProtected.getAsBoolean()).isTrue();
        kube.setCanaryMark(name, false);
        kube.setCanaryMark(name, false);
        assertThat(isProtected.getAsBoolean()).isEqualTo(protectedBefore);
    }
}
