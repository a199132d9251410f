package dev.upshift.aws;

import static dev.upshift.aws.CannedAws.COREDNS;
import static dev.upshift.aws.CannedAws.V1_32;
import static dev.upshift.aws.CannedAws.V1_33;
import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.lab.aws.wire.AwsError;
import dev.upshift.model.aws.AddonVersion;
import dev.upshift.model.aws.AmiType;
import dev.upshift.model.aws.CapacityType;
import dev.upshift.model.aws.Insight;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.aws.ec2.QuotaClass;
import dev.upshift.model.aws.ec2.Subnet;
import dev.upshift.model.aws.ec2.VcpuQuota;
import dev.upshift.port.QuotasPort.QuotaKey;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

class ReadingTest extends WithFront {
    private static final QuotaKey STANDARD = new QuotaKey(QuotaClass.STANDARD, CapacityType.ON_DEMAND);

    @Test
    void everyFieldSurvivesTheWire() {
        assertThat(eks.cluster()).isEqualTo(model.cluster());
        assertThat(eks.nodegroup("general")).isEqualTo(model.nodegroup("general"));
        assertThat(eks.nodegroup("custom")).isEqualTo(model.nodegroup("custom"));
        assertThat(eks.addon("coredns")).isEqualTo(model.addon("coredns"));
        assertThat(eks.addonSchema("coredns", COREDNS)).isEqualTo(model.addonSchema("coredns", COREDNS));
        assertThat(eks.insightsRefresh()).isEqualTo(model.insightsRefresh());
        assertThat(session.access().endpoint()).isEqualTo(CannedAws.API_SERVER);
    }

    @Test
    void everyListIsReadToItsLastPage() {
        faults.emptyFirstPages();
        List<String> subnets = List.of("subnet-a", "subnet-b", "subnet-gone", "subnet-c");
        List<String> types = List.of("m5.large", "g5.12xlarge", "m99.future");

        assertThat(eks.clusterVersions()).isEqualTo(model.clusterVersions());
        assertThat(eks.nodegroupNames()).isEqualTo(model.nodegroupNames());
        assertThat(eks.addonNames()).isEqualTo(model.addonNames());
        assertThat(eks.addonVersions("coredns")).containsExactlyInAnyOrderElementsOf(model.addonVersions("coredns"));
        assertThat(eks.fargateProfiles()).isEqualTo(model.fargateProfiles());
        assertThat(eks.updateIds(UpdateSubject.CLUSTER)).isEqualTo(model.updateIds(UpdateSubject.CLUSTER));
        assertThat(eks.insights()).isEqualTo(model.insights());
        assertThat(ec2.subnets(subnets)).isEqualTo(model.subnets(subnets));
        assertThat(ec2.instanceTypes(types)).isEqualTo(model.instanceTypes(types));
        assertThat(ec2.launchTemplateVersions("lt-0abc")).isEqualTo(model.launchTemplateVersions("lt-0abc"));
        assertThat(session.quotas().vcpuQuotas(Set.of(STANDARD))).isEqualTo(model.vcpuQuotas(Set.of(STANDARD)));
        assertThat(front.calls("eks:ListUpdates")).hasSize(4);
        assertThat(front.calls("ec2:DescribeCapacityReservations")).hasSize(2);
    }

    @Test
    void anUpdateIsAskedForUnderItsGroupOrAddon() {
        for (UpdateSubject subject :
                List.of(UpdateSubject.CLUSTER, UpdateSubject.nodegroup("general"), UpdateSubject.addon("coredns"))) {
            String id = model.updateIds(subject).get(0);

            assertThat(eks.updateIds(subject)).isEqualTo(model.updateIds(subject));
            assertThat(eks.update(subject, id)).isEqualTo(model.update(subject, id));
        }
    }

    @Test
    void whatDoesNotExistIsEmpty() {
        faults.fail("eks:ListUpdates", 1, new AwsError(404, "ResourceNotFoundException", "No node group found"));

        assertThat(eks.nodegroup("gone")).isEmpty();
        assertThat(eks.addon("gone")).isEmpty();
        assertThat(eks.updateIds(UpdateSubject.nodegroup("gone"))).isEmpty();
    }

    @Test
    void onlyAnInsightThatDoesNotPassIsDescribed() {
        eks.insights();

        assertThat(front.calls("eks:DescribeInsight"))
                .extracting(call -> call.input().get("id").asString())
                .containsExactly("failing");
    }

    @Test
    void anInsightThatVanishesKeepsWhatTheListSaid() {
        faults.fail("eks:DescribeInsight", 1, new AwsError(404, "ResourceNotFoundException", "No insight found"));

        assertThat(eks.insights())
                .extracting(Insight::state)
                .containsExactly(Insight.State.PASSING, Insight.State.ERROR);
    }

    @ParameterizedTest
    @CsvSource({"eks.7+, true", "eks.7, true", "eks.8+, false", "eks.10+, false", "eks.6, false", "some.new.form, true"
    })
    void aBuildFitsThePresentMinorOnlyOnThePlatformsThatItNames(String platforms, boolean fits) {
        faults.edit(
                "eks:DescribeAddonVersions",
                answer -> answer.findParents("platformVersions")
                        .forEach(fit ->
                                ((ObjectNode) fit).putArray("platformVersions").add(platforms)));

        AddonVersion build = Collections.min(eks.addonVersions("coredns"), Comparator.comparing(AddonVersion::version));

        assertThat(build.fits(V1_32)).isEqualTo(fits);
        assertThat(build.fits(V1_33)).isTrue();
    }

    @Test
    void eachAmiTypeHasItsOwnParameter() {
        Stream.of(
                        "AL2023_x86_64_STANDARD",
                        "AL2023_x86_64_NVIDIA",
                        "AL2023_x86_64_NEURON",
                        "AL2023_ARM_64_STANDARD",
                        "AL2023_ARM_64_NVIDIA",
                        "AL2_x86_64",
                        "AL2_x86_64_GPU",
                        "AL2_ARM_64",
                        "BOTTLEROCKET_x86_64",
                        "BOTTLEROCKET_ARM_64",
                        "BOTTLEROCKET_x86_64_NVIDIA",
                        "BOTTLEROCKET_ARM_64_NVIDIA")
                .map(AmiType::new)
                .forEach(type -> assertThat(session.ssm().recommendedRelease(type, V1_32))
                        .isEqualTo(model.recommendedRelease(type, V1_32)));
    }

    @Test
    void aReleaseThatAwsDoesNotPublishIsEmpty() {
        assertThat(session.ssm().recommendedRelease(new AmiType("AL2_x86_64"), V1_33))
                .isEmpty();
        assertThat(session.ssm().recommendedRelease(AmiType.CUSTOM, V1_33)).isEmpty();
        assertThat(front.calls("ssm:GetParameter")).hasSize(1);
    }

    @Test
    void useIsAddedUpForEachFamilyAndMarket() {
        Set<QuotaKey> keys = Set.of(
                STANDARD,
                new QuotaKey(QuotaClass.STANDARD, CapacityType.SPOT),
                new QuotaKey(QuotaClass.INF, CapacityType.ON_DEMAND),
                new QuotaKey(QuotaClass.G_AND_VT, CapacityType.ON_DEMAND),
                new QuotaKey(QuotaClass.P, CapacityType.ON_DEMAND),
                new QuotaKey(QuotaClass.HPC, CapacityType.SPOT));

        assertThat(session.quotas().vcpuQuotas(keys)).hasSize(4).isEqualTo(model.vcpuQuotas(keys));
    }

    @Test
    void aQuotaThatWasNeverChangedHasItsDefault() {
        faults.onlyDefaultQuotas();

        assertThat(session.quotas().vcpuQuotas(Set.of(STANDARD)))
                .extracting(VcpuQuota::limit)
                .containsExactly(640);
    }

    @Test
    void theUnusedPartOfAReservationCountsAsUseUnlessItIsACapacityBlock() {
        faults.edit("ec2:DescribeCapacityReservations", answer -> {
            ArrayNode reservations = answer.putArray("capacityReservationSet");
            ObjectNode reservation = reservations
                    .addObject()
                    .put("instanceType", "m5.12xlarge")
                    .put("totalInstanceCount", 5)
                    .put("availableInstanceCount", 2);
            reservations.add(reservation.deepCopy().put("reservationType", "capacity-block"));
        });

        assertThat(session.quotas().vcpuQuotas(Set.of(STANDARD)))
                .extracting(VcpuQuota::used)
                .containsExactly(118 + 2 * 48);
    }

    @Test
    void askingAboutNothingDoesNotListTheRegion() {
        assertThat(ec2.subnets(List.of())).isEmpty();
        assertThat(ec2.instanceTypes(List.of())).isEmpty();
        assertThat(session.quotas().vcpuQuotas(Set.of())).isEmpty();
        assertThat(front.calls()).isEmpty();
    }

    @Test
    void moreNamesThanOneFilterTakesAreAskedForInBatches() {
        List<String> ids =
                IntStream.range(0, 201).mapToObj(number -> "subnet-" + number).toList();

        assertThat(ec2.subnets(ids)).extracting(Subnet::id).isEqualTo(ids);
    }
}
