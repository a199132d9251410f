package dev.upshift.kube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.upshift.lab.cluster.YamlTemplates;
import dev.upshift.model.DefaultAddon;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.aws.FargateProfile;
import dev.upshift.model.kube.AddonInstall;
import dev.upshift.model.kube.AddonSetting;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.DisruptionBudget;
import dev.upshift.model.kube.Image;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.Resources;
import dev.upshift.model.kube.Workload;
import dev.upshift.port.BackupPort;
import dev.upshift.port.KubePort;
import dev.upshift.port.LeasePort;
import dev.upshift.port.PortException;
import dev.upshift.sandbox.fleet.AddonWorkload;
import dev.upshift.sandbox.fleet.Contents;
import dev.upshift.sandbox.fleet.NodeFleet;
import dev.upshift.sandbox.spec.BudgetSpec;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** What both Kubernetes backends must do alike, so that a rehearsal says something about a real cluster. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class KubeContract {
    static final KubeVersion VERSION = KubeVersion.parse("1.33");
    private static final Instant NOON = Instant.parse("2026-12-01T12:00:00.123456Z");

    NodeFleet fleet;
    KubePort.Writer kube;
    LeasePort.Writer lease;
    BackupPort.Writer backups;

    /** Sets the four fields. */
    abstract void connect(Path folder);

    /** Lets the cluster run until the condition holds. */
    abstract void await(String what, BooleanSupplier condition);

    @BeforeAll
    void startCluster(@TempDir Path folder) {
        connect(folder);
        fleet.runControlPlane(VERSION);
        await("the API server", () -> fleet.serves(VERSION));
        fleet.runFargate(profiles(), VERSION.previous());
        fleet.join(node("base", "base"));
    }

    @Test
    void reportsItsVersionAndItsNodes() {
        await("the node", () -> fleet.node("base").filter(Node::ready).isPresent());

        assertThat(kube.serverVersion()).isEqualTo(VERSION);
        assertThat(kube.nodes())
                .filteredOn(node -> node.isIn("base"))
                .singleElement()
                .satisfies(node -> assertThat(node)
                        .usingRecursiveComparison()
                        .ignoringFields("createdAt", "labels", "taints")
                        .isEqualTo(node("base", "base")));
    }

    @Test
    void givesBackWorkloadsAsTheyWereMade() {
        Contents contents = deploy(cluster()
                .with(WorkloadSpec.deployment("made", "web")
                        .onNodegroup("base")
                        .emptyDir("cache")
                        .tolerating("spot")
                        .ownedBy(Owner.ARGO_CD))
                .with(WorkloadSpec.deployment("made", "job")
                        .onNodegroup("base")
                        .rollout(Workload.Style.RECREATE)
                        .ownedBy(Owner.HELM))
                .with(WorkloadSpec.statefulSet("made", "db")
                        .onNodegroup("base")
                        .replicas(1)
                        .onePer("kubernetes.io/hostname")
                        .ownedBy(Owner.FLUX)));

        for (Workload made : contents.workloads()) {
            int count = made.replicas().desired();
            Workload read = kube.workload(made.ref()).orElseThrow();
            assertThat(read)
                    .usingRecursiveComparison()
                    .ignoringFields("replicas", "rollout.state")
                    .isEqualTo(made);
            assertThat(read.replicas()).isEqualTo(new Workload.Replicas(count, count, count));
            assertThat(kube.workloads()).contains(read);
            assertThat(pods(made.ref())).hasSize(count).allMatch(pod -> pod.ready() && "base".equals(pod.node()));
        }
        assertThat(kube.workload(ObjectRef.of("Deployment", "made", "missing"))).isEmpty();
    }

    @Test
    void cordonsWithAMarkAndDeletesPodsWhateverTheirBudgetSays() {
        ObjectRef web = ObjectRef.of("Deployment", "outage", "web");
        fleet.join(node("outage", "outage"));
        deploy(cluster()
                .with(WorkloadSpec.deployment("outage", "web").onNodegroup("outage"))
                .with(BudgetSpec.named("outage", "web").maxUnavailable("0")));

        kube.cordon(List.of("outage", "gone"), "plan-1");
        kube.deletePods(pods(web).stream().map(Pod::ref).toList());
        assertThat(kube.nodes())
                .filteredOn(node -> node.isIn("outage"))
                .allMatch(node -> node.cordoned()
                        && node.label(Node.CORDON_MARK).orElseThrow().equals("plan-1"));
        await("the pods to have nowhere to go", () -> pods(web).stream().allMatch(pod -> pod.node() == null));

        kube.uncordon(List.of("outage"));
        kube.scale(web, 1);
        await("one pod to run", () -> pods(web).size() == 1 && pods(web).get(0).ready());
        assertThat(kube.nodes()).noneMatch(node -> node.label(Node.CORDON_MARK).isPresent());
    }

    @Test
    void listsClaimsWithTheirZonesAndLoadBalancersWithTheirAddresses() {
        Contents contents =
                deploy(cluster().claim("edge", "data", "us-west-2b").loadBalancer("edge", "web", "web.elb.example"));

        await("the claim to be bound", () -> kube.claims().containsAll(contents.claims()));
        assertThat(kube.loadBalancers()).containsAll(contents.loadBalancers());
    }

    @Test
    void saysWhyAPodThatFitsNowhereWaits() {
        fleet.deploy(cluster()
                .with(WorkloadSpec.barePod("waiting", "huge").requests(900_000, 1))
                .build()
                .contents());

        await(
                "the verdict",
                () -> kube.podsIn("waiting").stream().anyMatch(pod -> "Unschedulable".equals(pod.waitingReason())));
        assertThat(kube.podsIn("waiting"))
                .extracting(Pod::phase, Pod::node, Pod::controller)
                .containsExactly(tuple(Pod.Phase.PENDING, null, null));
    }

    @Test
    void drainsANodeNoFasterThanItsBudgetAllows() {
        ObjectRef web = ObjectRef.of("Deployment", "drain", "web");
        fleet.join(node("old", "drain"));
        deploy(cluster()
                .with(WorkloadSpec.deployment("drain", "web")
                        .onNodegroup("drain")
                        .replicas(3))
                .with(WorkloadSpec.daemonSet("drain", "agent").onNodegroup("drain"))
                .with(BudgetSpec.named("drain", "web").minAvailable("2")));
        await("the budget's status", () -> budget("drain").disruptionsAllowed() == 1);
        assertThat(budget("drain"))
                .extracting(DisruptionBudget::expectedPods, DisruptionBudget::currentHealthy)
                .containsExactly(3, 3);

        fleet.cordon("old");
        await("one eviction", () -> fleet.evictPods("old", false).size() == 2);
        assertThat(fleet.evictPods("old", false))
                .hasSize(2)
                .allMatch(holdout -> holdout.reason().contains("web"));
        assertThat(budget("drain").disruptionsAllowed()).isZero();
        assertThat(kube.nodes())
                .filteredOn(Node::cordoned)
                .extracting(Node::name)
                .contains("old");

        fleet.join(node("new", "drain"));
        await("the drain", () -> {
            boolean drained = fleet.evictPods("old", false).isEmpty();
            assertThat(pods(web)).filteredOn(Pod::ready).hasSizeGreaterThanOrEqualTo(2);
            return drained;
        });
        assertThat(kube.podsIn("drain"))
                .filteredOn(pod -> "old".equals(pod.node()))
                .singleElement()
                .matches(pod -> pod.isControlledBy(ObjectKind.DAEMON_SET));

        fleet.remove("old");
        assertThat(kube.nodes()).extracting(Node::name).contains("new").doesNotContain("old");
    }

    @Test
    void onlyForceGetsPastABudgetThatAllowsNothing() {
        fleet.join(node("stuck", "stuck"));
        deploy(cluster()
                .with(WorkloadSpec.deployment("stuck", "web")
                        .onNodegroup("stuck")
                        .replicas(1))
                .with(BudgetSpec.named("stuck", "web").maxUnavailable("0")));
        await("the budget's status", () -> budget("stuck").currentHealthy() == 1);
        fleet.cordon("stuck");

        assertThat(fleet.evictPods("stuck", false)).hasSize(1);
        assertThat(kube.podsIn("stuck")).singleElement().matches(Pod::isActive);
        await("the forced drain", () -> fleet.evictPods("stuck", true).isEmpty());
    }

    @Test
    void aRestartMovesFargatePodsToNewNodesAndLeavesItsMark() {
        ObjectRef api = ObjectRef.of("Deployment", "serverless", "api");
        deploy(cluster().with(WorkloadSpec.deployment("serverless", "api")));
        fleet.runFargate(profiles(), VERSION);
        assertThat(fargateKubelets()).containsExactly(VERSION.previous(), VERSION.previous());

        kube.restart(api, "plan-1", NOON);

        assertThat(kube.workload(api).orElseThrow())
                .extracting(
                        Workload::restartMark, workload -> workload.rollout().state())
                .containsExactly("plan-1", Workload.RolloutState.PROGRESSING);
        awaitRollout(api);
        await("the old nodes to go", () -> fargateKubelets().equals(List.of(VERSION, VERSION)));
    }

    @Test
    void refusesToRestartWhatIsPausedOrMissing() {
        fleet.deploy(cluster()
                .with(WorkloadSpec.deployment("paused", "web")
                        .onNodegroup("base")
                        .paused())
                .build()
                .contents());

        assertFails(
                PortException.Kind.REFUSED, () -> kube.restart(ObjectRef.of("Deployment", "paused", "web"), "m", NOON));
        assertFails(
                PortException.Kind.NOT_FOUND,
                () -> kube.restart(ObjectRef.of("Deployment", "paused", "gone"), "m", NOON));
    }

    @Test
    void showsAnAddonAsLastInstalled() {
        assertThat(kube.addonInstall(DefaultAddon.COREDNS)).isEmpty();
        AddonWorkload first = new AddonWorkload(
                "coredns",
                DefaultAddon.COREDNS.workload(),
                new Image("registry.example/eks/coredns:v1.11.4-eksbuild.2"),
                Owner.UPSHIFT,
                "arn:aws:iam::111122223333:role/dns",
                List.of(
                        new AddonSetting("corefile", YamlTemplates.value("%s", ".:53 {\n  cache 60\n}\n")),
                        new AddonSetting("nodeSelector", YamlTemplates.value("{%s: base}", Node.NODEGROUP_LABEL)),
                        new AddonSetting("replicaCount", YamlTemplates.value("3"))));
        AddonWorkload second = first.withImage(new Image("registry.example/eks/coredns:v1.12.1-eksbuild.2"));

        for (AddonWorkload addon : List.of(withSetting(first, "env.DEBUG", YamlTemplates.value("'1'")), second)) {
            fleet.installAddon(addon);
            await("CoreDNS", () -> fleet.hasRolledOut("coredns"));

            AddonInstall install = kube.addonInstall(DefaultAddon.COREDNS).orElseThrow();
            assertThat(fleet.addon("coredns")).contains(addon);
            assertThat(install)
                    .extracting(AddonInstall::image, AddonInstall::roleArn)
                    .containsExactly(addon.image(), addon.roleArn());
            assertThat(install.settings())
                    .filteredOn(setting -> !setting.path().startsWith("containers."))
                    .isEqualTo(addon.settings());
            assertThat(pods(addon.workload()))
                    .hasSize(3)
                    .allMatch(pod -> pod.spec().images().contains(addon.image()));
        }
        assertThat(kube.exportAddon(DefaultAddon.COREDNS).toString())
                .contains("\"kind\":\"List\"", "cache 60", "v1.12.1");
    }

    @Test
    void letsOneOfTwoWritersChangeTheLease() {
        LeasePort.Content held = new LeasePort.Content("one", Duration.ofMillis(1500), NOON, "plan \"a\"");
        LeasePort.Content free = new LeasePort.Content(null, Duration.ofSeconds(60), NOON.plusSeconds(1), "");
        assertThat(lease.read()).isEmpty();
        assertFails(PortException.Kind.CONFLICT, () -> lease.replace("1", held));

        LeasePort.Lease first = lease.create(held);
        assertThat(first.content()).isEqualTo(held);
        assertFails(PortException.Kind.CONFLICT, () -> lease.create(free));

        LeasePort.Lease second = lease.replace(first.revision(), free);
        assertFails(PortException.Kind.CONFLICT, () -> lease.replace(first.revision(), held));
        assertThat(second.content()).isEqualTo(free);
        assertThat(lease.read()).contains(second);
    }

    @Test
    void writesABackupOnce() {
        assertThat(backups.read("upshift-once")).isEmpty();

        backups.create("upshift-once", "größe: 3\n");

        assertFails(PortException.Kind.CONFLICT, () -> backups.create("upshift-once", "other"));
        assertThat(backups.read("upshift-once")).contains("größe: 3\n");
    }

    static ClusterSpec cluster() {
        return ClusterSpec.cluster("contract", VERSION.toString());
    }

    Contents deploy(ClusterSpec spec) {
        Contents contents = spec.build().contents();
        fleet.deploy(contents);
        contents.workloads().forEach(workload -> awaitRollout(workload.ref()));
        return contents;
    }

    void awaitRollout(ObjectRef ref) {
        await(
                ref + " to roll out",
                () -> kube.workload(ref)
                        .filter(workload -> workload.rollout().state() == Workload.RolloutState.FINISHED
                                && workload.replicas().ready() > 0)
                        .isPresent());
    }

    List<Pod> pods(ObjectRef controller) {
        return kube.podsIn(controller.namespace()).stream()
                .filter(pod -> pod.isActive() && controller.equals(pod.controller()))
                .toList();
    }

    DisruptionBudget budget(String namespace) {
        return kube.pdbs().stream()
                .filter(budget -> budget.namespace().equals(namespace))
                .findFirst()
                .orElseThrow();
    }

    private List<KubeVersion> fargateKubelets() {
        return kube.nodes().stream()
                .filter(node -> node.compute() == Compute.FARGATE)
                .map(Node::kubelet)
                .toList();
    }

    private static List<FargateProfile> profiles() {
        return cluster().fargateProfile("serverless", "server*").build().fargateProfiles();
    }

    static Node node(String name, String group) {
        Map<String, String> labels = Map.of(Node.NODEGROUP_LABEL, group, "kubernetes.io/hostname", name);
        return new Node(
                name,
                VERSION,
                true,
                false,
                NOON,
                labels,
                List.of(),
                new Resources(7910, 30L << 30, 1),
                58,
                "Amazon Linux 2023",
                "containerd://1.7.27",
                null);
    }

    static void assertFails(PortException.Kind kind, Runnable call) {
        assertThatThrownBy(call::run)
                .isInstanceOfSatisfying(
                        PortException.class, e -> assertThat(e.kind()).isEqualTo(kind));
    }

    /** Keeps the settings sorted by path, as a cluster reports them. */
    static AddonWorkload withSetting(AddonWorkload addon, String path, JsonNode value) {
        List<AddonSetting> settings = new ArrayList<>(addon.settings());
        settings.add(new AddonSetting(path, value));
        settings.sort(Comparator.comparing(AddonSetting::path));
        return new AddonWorkload(
                addon.name(), addon.workload(), addon.image(), addon.owner(), addon.roleArn(), settings);
    }
}
