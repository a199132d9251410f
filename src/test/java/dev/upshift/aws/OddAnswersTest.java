package dev.upshift.aws;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.upshift.lab.aws.Faults;
import dev.upshift.model.Problem;
import dev.upshift.model.Reason;
import dev.upshift.model.aws.AmiType;
import dev.upshift.model.aws.CapacityType;
import dev.upshift.model.aws.Cluster;
import dev.upshift.model.aws.Insight;
import dev.upshift.model.aws.InsightsRefresh;
import dev.upshift.model.aws.Issue;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.Status;
import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateConfig;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.kube.Taint;
import dev.upshift.port.PortException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Answers with values that are newer than this release, or with fields left out. */
class OddAnswersTest extends WithFront {
    @Test
    void unknownStatusesAreUnknownRatherThanErrors() {
        Stream.of("Cluster", "Nodegroup", "Addon", "FargateProfile", "InsightsRefresh")
                .forEach(thing -> faults.unknownEnumValues("eks:Describe" + thing, "status"));

        assertThat(eks.cluster().status()).isEqualTo(Status.UNKNOWN);
        assertThat(eks.nodegroup("general").orElseThrow().status()).isEqualTo(Status.UNKNOWN);
        assertThat(eks.addon("coredns").orElseThrow().status()).isEqualTo(Status.UNKNOWN);
        assertThat(eks.fargateProfiles().get(0).status()).isEqualTo(Status.UNKNOWN);
        assertThat(eks.insightsRefresh().orElseThrow().state()).isEqualTo(InsightsRefresh.State.UNKNOWN);
    }

    @Test
    void aGroupKeepsTheNewNamesThatAwsGives() {
        faults.unknownEnumValues(
                "eks:DescribeNodegroup", "amiType", "capacityType", "updateStrategy", "effect", "code");

        Nodegroup group = eks.nodegroup("general").orElseThrow();

        assertThat(group.amiType().name()).isEqualTo(Faults.FUTURE_VALUE);
        assertThat(group.healthIssues()).extracting(Issue::code).containsExactly(Faults.FUTURE_VALUE);
        assertThat(group.market()).isEqualTo(CapacityType.UNKNOWN);
        assertThat(group.updateConfig().strategy()).isEqualTo(UpdateConfig.Strategy.UNKNOWN);
        assertThat(group.taints()).extracting(Taint::effect).containsExactly(Taint.Effect.NO_SCHEDULE);
    }

    @Test
    void anUpdateInAnUnknownStateCountsAsRunning() {
        faults.unknownEnumValues("eks:DescribeUpdate", "status", "type", "errorCode");

        Update update = eks.update(UpdateSubject.CLUSTER, "cluster-1");

        assertThat(update.isRunning()).isTrue();
        assertThat(update.type()).isEqualTo(Update.Type.OTHER);
        assertThat(update.errors()).extracting(Issue::code).containsExactly(Faults.FUTURE_VALUE);
    }

    @Test
    void anInsightInAnUnknownStateDoesNotPass() {
        faults.unknownEnumValues("eks:ListInsights", "status", "category");
        faults.unknownEnumValues("eks:DescribeInsight", "status", "category");

        assertThat(eks.insights())
                .extracting(Insight::state, Insight::category)
                .containsOnly(tuple(Insight.State.UNKNOWN, Insight.Category.OTHER));
    }

    @Test
    void nullInstanceTypesAreAnEmptyList() {
        faults.nullInstanceTypes();

        assertThat(eks.nodegroup("general").orElseThrow().instanceTypes()).isEmpty();
    }

    @Test
    void theBarestAnswersAreReadWithEksDefaults() {
        faults.edit(
                "eks:DescribeCluster", answer -> answer.withObject("/cluster").retain("name", "arn", "version"));
        faults.edit(
                "eks:DescribeNodegroup",
                answer -> answer.withObject("/nodegroup").retain("nodegroupName", "version", "releaseVersion"));
        faults.edit("eks:DescribeAddon", answer -> answer.withObject("/addon").retain("addonName", "addonVersion"));
        faults.edit("eks:DescribeUpdate", answer -> answer.withObject("/update").retain("id"));

        assertThat(eks.cluster())
                .returns(true, Cluster::extendedSupport)
                .returns(false, Cluster::autoMode)
                .returns(Status.UNKNOWN, Cluster::status);
        assertThat(eks.nodegroup("custom").orElseThrow())
                .returns(AmiType.CUSTOM, Nodegroup::amiType)
                .returns(CapacityType.ON_DEMAND, Nodegroup::market)
                .returns(UpdateConfig.EKS_DEFAULT, Nodegroup::updateConfig);
        assertThat(eks.addon("coredns").orElseThrow().podIdentityAssociations()).isEmpty();
        assertThat(eks.update(UpdateSubject.CLUSTER, "cluster-1").params()).isEqualTo(Update.Params.NONE);
    }

    @Test
    void aVersionThatCannotBeReadIsNeverGuessed() {
        faults.edit(
                "eks:DescribeNodegroup",
                answer -> answer.withObject("/nodegroup").put("version", "latest"));

        assertThat(failureOf(() -> eks.nodegroup("general")))
                .hasMessageContaining("'latest' as the version of node group general");
    }

    @Test
    void aBuildWithoutASchemaTakesNoConfiguration() {
        faults.edit("eks:DescribeAddonConfiguration", answer -> answer.remove("configurationSchema"));

        JsonNode schema = eks.addonSchema("coredns", CannedAws.COREDNS).schema();

        assertThat(schema.get("additionalProperties").asBoolean()).isFalse();
    }

    @Test
    void aClusterThatHasNoEndpointYetIsBusy() {
        faults.edit(
                "eks:DescribeCluster",
                answer ->
                        answer.withObject("/cluster").put("status", "CREATING").remove("endpoint"));

        assertThat(failureOf(session.access()::endpoint))
                .hasMessageContaining("CREATING")
                .returns(PortException.Kind.BUSY, PortException::kind);
    }

    @ParameterizedTest
    @CsvSource({"connectorConfig, EKS Connector", "outpostConfig, AWS Outposts"})
    void aClusterThatEksDoesNotRunInARegionIsUnsupported(String field, String named) {
        faults.edit(
                "eks:DescribeCluster", answer -> answer.withObject("/cluster").putObject(field));

        Problem problem = problemOf(eks::cluster);

        assertThat(problem.reason()).isEqualTo(Reason.UNSUPPORTED_CLUSTER);
        assertThat(problem.message()).contains(named);
    }
}
