package dev.upshift.check;

import static dev.upshift.check.Scene.verdicts;
import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.check.moves.TargetGroupFit;
import dev.upshift.model.DefaultAddon;
import dev.upshift.model.Finding;
import dev.upshift.model.Names;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.aws.ec2.Subnet;
import dev.upshift.model.kube.EniConfig;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.policy.network.Headroom;
import dev.upshift.policy.network.SubnetRoom;
import dev.upshift.port.EksPort;
import dev.upshift.port.RequestToken;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.AddonSpec;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SubnetRulesTest {
    private static final String SUBNETS = "/capacity/subnets/";
    private static final String CUSTOM = "AWS_VPC_K8S_CNI_CUSTOM_NETWORK_CFG=true";

    /** Three m6i.xlarge with 15 addresses for each interface, in subnets that are not the control plane's. */
    private static Scene shop(String variables, int podsPerNode, int... free) {
        AddonSpec cni = AddonSpec.selfManaged(DefaultAddon.VPC_CNI);
        Stream.of(variables.split(" "))
                .filter(pair -> !pair.isEmpty())
                .map(pair -> pair.split("="))
                .forEach(pair -> cni.setting("env." + pair[0], pair[1]));
        return Scene.of(ClusterSpec.cluster("shop", "1.35")
                        .freeAddresses(free)
                        .with(cni)
                        .without(DefaultAddon.COREDNS)
                        .with(GroupSpec.named("general").nodes(3))
                        .with(WorkloadSpec.deployment("app", "web")
                                .replicas(3 * podsPerNode)
                                .requests(10, 10)))
                .set("/eks/cluster/subnetIds", "[]");
    }

    private static List<String> about(String rule, List<Finding> findings) {
        return verdicts(findings.stream()
                .filter(finding -> finding.rule().text().matches(rule))
                .toList());
    }

    private static String verdict(Scene scene) {
        return String.join(
                ", ",
                about("surge-addresses|pod-addresses-unknown|nodegroup-subnet-missing", scene.beforeReplacement()));
    }

    @ParameterizedTest
    @CsvSource({
        "'', 0, 15",
        "'', 1, 30",
        "'', 14, 30",
        "'', 15, 45",
        "'', 50, 60",
        "WARM_ENI_TARGET=0, 5, 15",
        "WARM_ENI_TARGET=2, 5, 45",
        "MAX_ENI=1, 5, 15",
        "WARM_IP_TARGET=2, 5, 8",
        "WARM_IP_TARGET=2, 20, 24",
        "WARM_IP_TARGET=1 MINIMUM_IP_TARGET=10, 5, 11",
        "ENABLE_PREFIX_DELEGATION=true, 5, 33",
        "ENABLE_PREFIX_DELEGATION=true, 17, 49",
        "ENABLE_PREFIX_DELEGATION=true WARM_IP_TARGET=5, 5, 17",
        "ENABLE_POD_ENI=true, 5, 31",
        CUSTOM + ", 5, 31",
        "ENABLE_IPv6=true ENABLE_PREFIX_DELEGATION=true, 5, 1"
    })
    void aNodeTakesWhatTheVpcCniAllocates(String variables, int pods, int addresses) {
        Snapshot snapshot = shop(variables, pods, 900, 900, 900).snapshot();

        assertThat(SubnetRoom.of(snapshot.eks().nodegroups().get(0), snapshot).perNode())
                .isEqualTo(addresses);
    }

    @ParameterizedTest
    @CsvSource({
        "'', 0, blocker surge-addresses",
        "'', 10, blocker surge-addresses",
        "'', 59, warning surge-addresses",
        "'', 60, ''",
        "WARM_IP_TARGET=1, 14, ''",
        "ENABLE_PREFIX_DELEGATION=true, 33, blocker surge-addresses",
        "ENABLE_PREFIX_DELEGATION=true, 66, ''",
        "ENABLE_IPv6=true, 2, ''",
        "ENABLE_IPv6=true, 0, blocker surge-addresses"
    })
    void oneFullZoneIsNotSavedByTheOthers(String variables, int free, String expected) {
        assertThat(verdict(shop(variables, 5, free, 4000, 4000))).isEqualTo(expected);
    }

    @Test
    void podsThatTakeNoAddressAreNotCounted() {
        assertThat(verdict(shop("", 5, 2, 2, 2).set("/eks/cluster/ipv6", "true")))
                .isEmpty();
        assertThat(verdict(shop("", 5, 2, 2, 2).set("/kubernetes/defaultAddons", "[]")))
                .isEmpty();
        assertThat(verdict(shop("", 5, 2, 2, 2).setEach("/kubernetes/workloads", "aws-node", "/replicas/desired", "0")))
                .isEmpty();
        assertThat(verdict(shop("", 5, 30, 30, 30).setEach("/kubernetes/pods", "web", "/spec/marks", "[host-network]")))
                .isEmpty();
    }

    @Test
    void aPodWithSecurityGroupsTakesAnAddressBesideThePool() {
        Snapshot snapshot = shop("ENABLE_POD_ENI=true", 5, 900, 900, 900)
                .setEach("/kubernetes/pods", "web", "/spec/marks", "[branch-interface]")
                .snapshot();

        assertThat(SubnetRoom.of(snapshot.eks().nodegroups().get(0), snapshot).perNode())
                .isEqualTo(15 + 1 + 5);
    }

    @Test
    void prefixesNeedWholeBlocks() {
        Scene scene = shop("ENABLE_PREFIX_DELEGATION=true", 5, 900, 900, 900);

        assertThat(verdict(scene.set(SUBNETS + "0/freePrefixes", "1"))).isEqualTo("blocker surge-addresses");
        assertThat(verdict(scene.set(SUBNETS + "0/freePrefixes", "null"))).isEqualTo("info pod-addresses-unknown");
    }

    @Test
    void withCustomNetworkingPodsDrawOnTheSubnetOfTheirEniConfig() {
        Scene scene = shop(CUSTOM, 5, 3, 3, 3);
        assertThat(verdict(scene)).isEqualTo("info pod-addresses-unknown");

        for (int zone = 0; zone < 3; zone++) {
            scene.add("/capacity/subnets", new Subnet("pods-" + zone, ClusterSpec.zone(zone), 900))
                    .add("/capacity/eniConfigs", new EniConfig(ClusterSpec.zone(zone), "pods-" + zone));
        }
        assertThat(verdict(scene)).isEmpty();
        assertThat(verdict(scene.set(SUBNETS + "3/freeAddresses", "20"))).isEqualTo("blocker surge-addresses");
        assertThat(verdict(scene.set(SUBNETS + "3/id", "other"))).contains("blocker nodegroup-subnet-missing");
    }

    @ParameterizedTest
    @CsvSource({"true, ''", "false, blocker surge-addresses"})
    void aDiscoveredSubnetServesThePodsOfItsZone(boolean discovery, String expected) {
        Scene scene = shop("ENABLE_SUBNET_DISCOVERY=" + discovery, 5, 4, 900, 900)
                .add(
                        "/capacity/subnets",
                        new Subnet("pods", ClusterSpec.zone(0), 900, null, Subnet.CniRole.DISCOVERED));

        assertThat(verdict(scene)).isEqualTo(expected);
    }

    @Test
    void aDeletedSubnetOfTheGroupBlocks() {
        assertThat(verdict(shop("", 1, 900, 900, 900).set("/eks/nodegroups/0/subnetIds/-", "subnet-gone")))
                .isEqualTo("blocker nodegroup-subnet-missing");
    }

    @Test
    void aSurgeThatLeavesTheControlPlaneNothingWarns() {
        assertThat(Scene.of(Scene.shop().freeAddresses(62, 900, 900)).beforeReplacement())
                .singleElement()
                .satisfies(finding -> assertThat(finding.summary()).contains("control plane"));
    }

    @Test
    void groupsThatShareASubnetSurgeTogetherOnlyIfBothFit() {
        for (int free : List.of(100, 200)) {
            Snapshot snapshot = Scene.of(Scene.shop()
                            .freeAddresses(free, 900, 900)
                            .with(GroupSpec.named("more").nodes(3)))
                    .snapshot();
            List<Nodegroup> groups = snapshot.eks().nodegroups();

            assertThat(Headroom.allowsAlongside(groups.get(0), groups.subList(1, 2), snapshot))
                    .isEqualTo(free == 200);
        }
    }

    @ParameterizedTest
    @CsvSource({"3, 3, 3, blocker", "40, 0, 0, blocker", "5, 5, 4, warning", "5, 5, 5, ''"})
    void theControlPlaneNeedsFiveAddressesInEachSubnet(int first, int second, int third, String severity) {
        assertThat(Scene.of(Scene.shop().freeAddresses(first, second, third)).beforeUpgrade())
                .extracting(finding -> Names.of(finding.severity()))
                .isEqualTo(severity.isEmpty() ? List.of() : List.of(severity));
    }

    @Test
    void aVolumesZoneMayLoseItsNode() {
        Function<GroupSpec, ClusterSpec> database = group -> ClusterSpec.cluster("shop", "1.35")
                .with(group)
                .with(WorkloadSpec.statefulSet("app", "db").replicas(2).zonalVolumes());
        Scene covered = Scene.of(database.apply(GroupSpec.named("general").nodes(3)));

        assertThat(about(
                        "volume-zone",
                        Scene.of(database.apply(GroupSpec.named("general").nodes(2)))
                                .beforeReplacement()))
                .containsExactly("warning volume-zone");
        assertThat(about(
                        "volume-zone",
                        Scene.of(database.apply(
                                        GroupSpec.named("general").nodes(2).zones(2)))
                                .beforeReplacement()))
                .isEmpty();
        assertThat(about("volume-zone", covered.beforeReplacement())).isEmpty();
        String kept = covered.snapshot().capacity().subnets().get(0).id();
        assertThat(about(
                        "volume-zone",
                        covered.set("/eks/nodegroups/0/subnetIds", "[" + kept + "]")
                                .beforeReplacement()))
                .containsExactly("blocker volume-zone");
    }

    /** The sandbox shares no code with the rule, so each checks the other. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "WARM_IP_TARGET=2",
                "MINIMUM_IP_TARGET=12",
                "ENABLE_PREFIX_DELEGATION=true",
                "ENABLE_POD_ENI=true",
                "ENABLE_IPv6=true"
            })
    void theSandboxFailsAnUpdateWhereTheRuleBlocksIt(String variables) {
        for (int free : List.of(0, 1, 6, 10, 20, 24, 36, 70)) {
            Scene scene = shop(variables, 5, free, 900, 900).set("/eks/cluster/version", "'1.36'");
            Sandbox sandbox = Sandbox.of(scene.snapshot());
            EksPort.Writer eks = sandbox.ports().eks();

            String id = eks.updateNodegroupVersion(
                            new EksPort.NodegroupVersionRequest("general", null, null, null, false),
                            new RequestToken("update"))
                    .id();
            sandbox.sleep(Duration.ofHours(2));

            assertThat(eks.update(UpdateSubject.nodegroup("general"), id).hasFailed())
                    .as("with %d free", free)
                    .isEqualTo(verdict(scene).startsWith("blocker"));
        }
    }

    @Test
    void theSandboxGivesBackWhatOldNodesHeld() {
        Snapshot snapshot =
                shop("", 5, 900, 900, 900).set("/eks/cluster/version", "'1.36'").snapshot();
        Sandbox sandbox = Sandbox.of(snapshot);

        sandbox.ports()
                .eks()
                .updateNodegroupVersion(
                        new EksPort.NodegroupVersionRequest("general", null, null, null, false),
                        new RequestToken("update"));
        sandbox.sleep(Duration.ofHours(2));

        assertThat(sandbox.model().peak().addresses()).isEqualTo(6 * 30);
        assertThat(sandbox.ports()
                        .ec2()
                        .subnets(snapshot.eks().nodegroups().get(0).subnetIds()))
                .extracting(Subnet::freeAddresses)
                .containsOnly(900);
    }

    @ParameterizedTest
    @CsvSource({"'', ''", "WARM_IP_TARGET=1, blocker target-addresses"})
    void podsThatLeaveFargateAreServedFromTheWarmPoolFirst(String variables, String expected) {
        Evidence evidence = shop(variables, 2, 0, 900, 900).evidence();
        Pod template = evidence.workload(ObjectRef.of("Deployment", "app", "web"))
                .orElseThrow()
                .nextPod();

        List<Finding> found =
                new TargetGroupFit(evidence.snapshot().eks().nodegroups().get(0), evidence).judge(List.of(template));

        assertThat(String.join("", about("target-addresses", found))).isEqualTo(expected);
    }
}
