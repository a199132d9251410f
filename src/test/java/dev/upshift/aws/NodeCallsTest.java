package dev.upshift.aws;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.lab.aws.AwsFront;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.aws.AmiType;
import dev.upshift.model.aws.CapacityType;
import dev.upshift.model.aws.ec2.InstanceType;
import dev.upshift.model.aws.ec2.QuotaClass;
import dev.upshift.model.aws.ec2.ScalingGroupSettings;
import dev.upshift.model.aws.ec2.Subnet;
import dev.upshift.model.aws.ec2.TrafficSource;
import dev.upshift.model.aws.ec2.VcpuQuota;
import dev.upshift.port.QuotasPort;
import dev.upshift.store.Json;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Subnets, quotas, launch templates and Auto Scaling groups, on the wire. */
class NodeCallsTest extends WithFront {
    private static JsonNode json(String yaml) {
        return Json.objectIn("value: " + yaml).orElseThrow().get("value");
    }

    @Test
    void anAutoScalingGroupIsReadWithoutWhatEksPutsOnIt() {
        assertThat(session.autoScaling().scalingGroupSettings("general"))
                .isEqualTo(model.scalingGroupSettings("general"));
    }

    @Test
    void aRoleThatMayNotReadLifecycleHooksStillSeesTheLoadBalancers() {
        faults.deny("autoscaling:DescribeLifecycleHooks");

        ScalingGroupSettings settings =
                session.autoScaling().scalingGroupSettings("general").orElseThrow();

        assertThat(settings.trafficSources()).hasSize(3);
        assertThat(settings.denied()).containsExactly("autoscaling:DescribeLifecycleHooks");
    }

    @ParameterizedTest
    @EnumSource(TrafficSource.Kind.class)
    void eachKindOfTrafficSourceIsAttachedWithItsOwnAction(TrafficSource.Kind kind) {
        TrafficSource source = new TrafficSource(kind, "web");

        session.autoScaling().attach("eks-general", source);

        assertThat(model.changes).containsExactly(List.of("eks-general", source));
        assertThat(front.actions()).contains(kind.attachAction());
    }

    @Test
    void aBlockIsFreeOnlyIfNoAddressInItIsTaken() {
        faults.edit(
                "ec2:DescribeSubnets",
                answer -> answer.set("subnetSet", json("[{subnetId: a, cidrBlock: 10.1.2.0/24}]")));
        faults.edit(
                "ec2:DescribeNetworkInterfaces",
                answer -> answer.set(
                        "networkInterfaceSet",
                        json(
                                "[{subnetId: a, privateIpAddressesSet: [{privateIpAddress: 10.1.2.9}, {privateIpAddress: 10.1.2.16}, {privateIpAddress: 10.1.2.31}], ipv4PrefixSet: [{ipv4Prefix: 10.1.2.64/28}]}]")));

        assertThat(ec2.freePrefixes(List.of("a"))).isEqualTo(Map.of("a", 16 - 2 - 2));
    }

    @Test
    void subnetsThatAreExcludedOrAnotherClustersAreNotDiscovered() {
        faults.edit(
                "ec2:DescribeSubnets",
                answer -> answer.set(
                        "subnetSet",
                        json(
                                "[{subnetId: a, vpcId: v, tagSet: [{key: kubernetes.io/role/cni, value: '1'}]},"
                                        + " {subnetId: b, vpcId: v, tagSet: [{key: kubernetes.io/role/cni, value: '0'}]},"
                                        + " {subnetId: c, vpcId: v, tagSet: [{key: kubernetes.io/role/cni, value: '1'}, {key: cni.networking.k8s.aws/cluster/other, value: shared}]}]")));

        assertThat(ec2.discoverableSubnets("a")).extracting(Subnet::id).containsExactly("a");
    }

    @Test
    void onlyTheDefaultNetworkCardCounts() {
        faults.edit(
                "ec2:DescribeInstanceTypes",
                answer -> answer.set(
                        "instanceTypeSet",
                        json(
                                "[{instanceType: p4d.24xlarge, hypervisor: nitro, networkInfo: {maximumNetworkInterfaces: 60, ipv4AddressesPerInterface: 50, defaultNetworkCardIndex: 0, networkCards: [{networkCardIndex: 0, maximumNetworkInterfaces: 15}]}}]")));

        assertThat(ec2.instanceTypes(List.of("p4d.24xlarge")).get(0).network())
                .isEqualTo(new InstanceType.Network(15, 50, true));
    }

    @Test
    void anotherAccountsReservationIsNotOurUse() {
        Set<QuotasPort.QuotaKey> standard =
                Set.of(new QuotasPort.QuotaKey(QuotaClass.STANDARD, CapacityType.ON_DEMAND));
        String ours = eks.cluster().arn().split(":", -1)[4];
        faults.edit(
                "ec2:DescribeInstances",
                answer -> answer.removeAll()
                        .set(
                                "reservationSet",
                                json(
                                        "[{instancesSet: [{instanceType: m6i.12xlarge}, {instanceType: m6i.12xlarge, capacityReservationId: cr-theirs}]}]")));
        faults.edit(
                "ec2:DescribeCapacityReservations",
                answer -> answer.removeAll()
                        .set(
                                "capacityReservationSet",
                                json(
                                        "[{capacityReservationId: cr-theirs, ownerId: '999988887777', instanceType: m6i.12xlarge, availableInstanceCount: 9},"
                                                + " {capacityReservationId: cr-ours, ownerId: '" + ours
                                                + "', instanceType: m6i.12xlarge, availableInstanceCount: 2}]")));

        assertThat(session.quotas().vcpuQuotas(standard))
                .extracting(VcpuQuota::used)
                .containsExactly(3 * 48);
        assertThat(front.calls("ec2:DescribeInstances"))
                .allMatch(call -> call.input().has("IncludeManagedResources"));
    }

    @Test
    void aCopiedTemplateKeepsItsSnapshotsButNotTheOldAmisRoot() {
        faults.edit(
                "ec2:DescribeLaunchTemplateVersions",
                answer -> answer.set(
                        "launchTemplateVersionSet",
                        json(
                                "[{versionNumber: " + CannedAws.TEMPLATE.version()
                                        + ", launchTemplateData: {blockDeviceMappingSet: ["
                                        + "{deviceName: /dev/xvda, ebs: {snapshotId: snap-root, volumeSize: 4}}, {deviceName: /dev/xvdb, ebs: {snapshotId: snap-images, encrypted: true}}]}}]")));

        ec2.createLaunchTemplateVersion(CannedAws.TEMPLATE, "ami-2", "next", TOKEN);
        ec2.createLaunchTemplateVersionOfType(CannedAws.TEMPLATE, "t3.small", "small", TOKEN);

        List<AwsFront.Call> calls = front.calls("ec2:CreateLaunchTemplateVersion");
        assertThat(calls.get(0).input().toString())
                .contains("snap-images", "1.Ebs.VolumeSize", "2.Ebs.Encrypted")
                .doesNotContain("snap-root");
        assertThat(calls.get(1).input().toString()).contains("snap-images", "snap-root");
    }

    @ParameterizedTest
    @CsvSource({"BOTTLEROCKET_x86_64_FIPS, fips/x86_64", "BOTTLEROCKET_ARM_64_NVIDIA_FIPS, nvidia-fips/arm64"})
    void bottlerocketsFipsTypesHaveParameters(String type, String variant) {
        assertThat(SsmAdapter.releaseParameter(new AmiType(type), KubeVersion.parse("1.34")))
                .contains("/aws/service/bottlerocket/aws-k8s-1.34-" + variant + "/latest/image_version");
    }

    @Test
    void anOverrideWithItsOwnTemplateIsSeenAndNeverSentBack() {
        faults.edit(
                "autoscaling:DescribeAutoScalingGroups",
                answer -> ((ObjectNode) answer.at("/AutoScalingGroups/0"))
                        .set(
                                "MixedInstancesPolicy",
                                json(
                                        "{LaunchTemplate: {Overrides: [{InstanceType: m6i.large}, {InstanceType: m7g.large, LaunchTemplateSpecification: {LaunchTemplateId: lt-arm}}]}}")));

        assertThat(session.autoScaling().selfManagedGroup("own").orElseThrow().typesWithOwnTemplate())
                .containsExactly("m7g.large");
        assertThat(failureOf(() -> session.autoScaling().configureSelfManagedGroup("own", 4, 6, 3)))
                .hasMessageContaining("m7g.large");
        assertThat(front.calls("autoscaling:UpdateAutoScalingGroup")).isEmpty();
    }

    @Test
    void anAmiThatNoLongerExistsHasNoDate() {
        assertThat(session.ec2().imageDates(List.of("ami-0baked", "ami-0gone")))
                .isEqualTo(Map.of("ami-0baked", Instant.parse("2026-10-01T08:30:00Z")));
    }
}
