package dev.upshift.aws.mapping;

import dev.upshift.aws.client.AwsFields;
import dev.upshift.model.aws.Insight;
import dev.upshift.model.aws.InsightsRefresh;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.eks.model.DeprecationDetail;
import software.amazon.awssdk.services.eks.model.DescribeInsightsRefreshResponse;
import software.amazon.awssdk.services.eks.model.InsightCategorySpecificSummary;
import software.amazon.awssdk.services.eks.model.InsightResourceDetail;
import software.amazon.awssdk.services.eks.model.InsightStatus;
import software.amazon.awssdk.services.eks.model.InsightSummary;

/** Maps the EKS API's descriptions of cluster insights. */
public final class InsightMapper {
    private InsightMapper() {}

    public static Insight summary(InsightSummary answer) {
        return detailed(software.amazon.awssdk.services.eks.model.Insight.builder()
                .id(answer.id())
                .name(answer.name())
                .category(answer.categoryAsString())
                .kubernetesVersion(answer.kubernetesVersion())
                .insightStatus(answer.insightStatus())
                .lastRefreshTime(answer.lastRefreshTime())
                .build());
    }

    public static Insight detailed(software.amazon.awssdk.services.eks.model.Insight answer) {
        InsightCategorySpecificSummary details = Objects.requireNonNullElseGet(
                answer.categorySpecificSummary(),
                () -> InsightCategorySpecificSummary.builder().build());
        return new Insight(
                AwsFields.required(answer.id(), "the id of an insight"),
                AwsFields.text(answer.name()),
                AwsFields.constant(answer.categoryAsString(), Insight.Category.OTHER),
                AwsFields.kubeVersion(answer.kubernetesVersion()).orElse(null),
                state(answer.insightStatus()),
                reason(answer.insightStatus()),
                AwsFields.text(answer.recommendation()),
                answer.lastRefreshTime(),
                answer.resources().stream()
                        .filter(resource -> state(resource.insightStatus()) != Insight.State.PASSING)
                        .flatMap(resource -> address(resource).stream())
                        .toList(),
                details.addonCompatibilityDetails().stream()
                        .flatMap(addon -> Stream.ofNullable(addon.name()))
                        .toList(),
                details.deprecationDetails().stream()
                        .map(InsightMapper::deprecatedUse)
                        .toList());
    }

    public static Optional<InsightsRefresh> refresh(DescribeInsightsRefreshResponse answer) {
        return Optional.ofNullable(answer.statusAsString())
                .map(status -> new InsightsRefresh(
                        AwsFields.constant(status, InsightsRefresh.State.UNKNOWN),
                        answer.startedAt(),
                        AwsFields.text(answer.message())));
    }

    private static Insight.State state(@Nullable InsightStatus status) {
        return AwsFields.constant(status == null ? null : status.statusAsString(), Insight.State.UNKNOWN);
    }

    private static String reason(@Nullable InsightStatus status) {
        return status == null ? "" : AwsFields.text(status.reason());
    }

    private static Optional<String> address(InsightResourceDetail resource) {
        return Optional.ofNullable(resource.kubernetesResourceUri()).or(() -> Optional.ofNullable(resource.arn()));
    }

    private static Insight.DeprecatedUse deprecatedUse(DeprecationDetail detail) {
        return new Insight.DeprecatedUse(
                AwsFields.text(detail.usage()),
                detail.replacedWith(),
                AwsFields.kubeVersion(detail.stopServingVersion()).orElse(null),
                detail.clientStats().stream()
                        .map(client -> new Insight.Caller(
                                AwsFields.text(client.userAgent()),
                                AwsFields.number(client.numberOfRequestsLast30Days()),
                                client.lastRequestTime()))
                        .toList());
    }
}
