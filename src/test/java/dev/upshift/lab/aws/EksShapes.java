package dev.upshift.lab.aws;

import static dev.upshift.lab.aws.wire.WireTrees.each;
import static dev.upshift.lab.aws.wire.WireTrees.object;
import static java.util.stream.Collectors.joining;

import dev.upshift.model.aws.Addon;
import dev.upshift.model.aws.AddonVersion;
import dev.upshift.model.aws.Cluster;
import dev.upshift.model.aws.ClusterVersion;
import dev.upshift.model.aws.FargateProfile;
import dev.upshift.model.aws.Insight;
import dev.upshift.model.aws.InsightsRefresh;
import dev.upshift.model.aws.Issue;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.Update;
import dev.upshift.model.kube.Taint;
import dev.upshift.port.ClusterAccess;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The model's records as EKS's JSON has them. */
final class EksShapes {
    private EksShapes() {}

    static ObjectNode cluster(Cluster cluster, ClusterAccess.Endpoint apiServer) {
        ObjectNode shape = object("tags", cluster.tags(), "health", health(cluster.healthIssues()))
                .put("name", cluster.name())
                .put("arn", cluster.arn())
                .put("roleArn", AwsFront.CLUSTER_ROLE)
                .put("createdAt", time(cluster.createdAt()))
                .put("version", cluster.version().toString())
                .put("platformVersion", cluster.platformVersion())
                .put("status", cluster.status().name())
                .put("endpoint", apiServer.url().toString());
        shape.set("certificateAuthority", object("data", apiServer.certificateAuthorityData()));
        shape.set("resourcesVpcConfig", object("subnetIds", cluster.subnetIds(), "endpointPublicAccess", true));
        shape.set("upgradePolicy", object("supportType", cluster.extendedSupport() ? "EXTENDED" : "STANDARD"));
        shape.set("computeConfig", object("enabled", cluster.autoMode()));
        shape.set("kubernetesNetworkConfig", object("ipFamily", cluster.ipv6() ? "ipv6" : "ipv4"));
        if (cluster.hybridNodes()) {
            shape.putObject("remoteNetworkConfig")
                    .putArray("remoteNodeNetworks")
                    .add(object("cidrs", List.of("10.80.0.0/16")));
        }
        return shape;
    }

    static ObjectNode clusterVersion(ClusterVersion version) {
        return object("clusterVersion", version.version().toString(), "clusterType", "eks")
                .put("releaseDate", midnight(version.released()))
                .put("endOfStandardSupportDate", midnight(version.standardSupportEnds()))
                .put("endOfExtendedSupportDate", midnight(version.extendedSupportEnds()));
    }

    static ObjectNode nodegroup(Nodegroup group) {
        ObjectNode shape = object("subnets", group.subnetIds(), "health", health(group.healthIssues()))
                .put("nodegroupName", group.name())
                .put("status", group.status().name())
                .put("version", group.version().toString())
                .put("releaseVersion", group.releaseVersion())
                .put("amiType", group.amiType().name())
                .put("capacityType", group.market().name());
        shape.putPOJO("instanceTypes", group.instanceTypes().isEmpty() ? null : group.instanceTypes());
        shape.putPOJO("labels", group.labels());
        shape.withArray("/resources/autoScalingGroups").addObject().put("name", AutoScalingCalls.PREFIX + group.name());
        shape.putArray("taints").addAll(each(group.taints(), EksShapes::taint));
        shape.putObject("scalingConfig")
                .put("minSize", group.scaling().min())
                .put("maxSize", group.scaling().max())
                .put("desiredSize", group.scaling().desired());
        shape.putObject("updateConfig")
                .put("maxUnavailable", group.updateConfig().maxUnavailable())
                .put("maxUnavailablePercentage", group.updateConfig().maxUnavailablePercentage())
                .put("updateStrategy", group.updateConfig().strategy().name());
        Nodegroup.Template template = group.launchTemplate();
        if (template != null) {
            shape.putObject("launchTemplate")
                    .put("id", template.id())
                    .put("name", group.name() + "-template")
                    .put("version", Long.toString(template.version()));
        }
        return shape;
    }

    private static ObjectNode taint(Taint taint) {
        return object("key", taint.key(), "value", taint.value().isEmpty() ? null : taint.value())
                .put("effect", taint.effect().name());
    }

    static ObjectNode addon(Addon addon) {
        return object(
                        "podIdentityAssociations",
                        addon.podIdentityAssociations(),
                        "health",
                        health(addon.healthIssues()))
                .put("addonName", addon.name())
                .put("addonVersion", addon.version().toString())
                .put("status", addon.status().name())
                .put("configurationValues", addon.configurationValues())
                .put("serviceAccountRoleArn", addon.serviceAccountRoleArn());
    }

    static ObjectNode build(AddonVersion build) {
        List<ObjectNode> compatibilities = each(
                build.clusterVersions(),
                version -> object("platformVersions", List.of("*"))
                        .put("clusterVersion", version.toString())
                        .put("defaultVersion", build.defaultFor().contains(version)));
        return object("addonVersion", build.version().toString(), "compatibilities", compatibilities)
                .put("requiresConfiguration", build.requiresConfiguration());
    }

    static ObjectNode profile(FargateProfile profile) {
        List<ObjectNode> selectors = each(
                profile.selectors(),
                selector -> object(
                        "namespace",
                        selector.namespace(),
                        "labels",
                        selector.labels().isEmpty() ? null : selector.labels()));
        return object("fargateProfileName", profile.name(), "selectors", selectors)
                .put("status", profile.status().name());
    }

    static ObjectNode update(Update update) {
        ObjectNode shape = object("errors", each(update.errors(), EksShapes::error))
                .put("id", update.id())
                .put("status", camelCase(update.state()))
                .put("type", update.type() == Update.Type.OTHER ? "LoggingUpdate" : camelCase(update.type()))
                .put("createdAt", time(update.createdAt()));
        ArrayNode params = shape.putArray("params");
        addParam(params, "Version", update.params().version());
        addParam(params, "ReleaseVersion", update.params().releaseVersion());
        addParam(params, "LaunchTemplateVersion", update.params().launchTemplateVersion());
        addParam(params, "AddonVersion", update.params().addonVersion());
        return shape;
    }

    private static void addParam(ArrayNode params, String type, @Nullable Object value) {
        if (value != null) {
            params.add(object("type", type, "value", value.toString()));
        }
    }

    static ObjectNode insightSummary(Insight insight) {
        return object("insightStatus", object("status", insight.state().name(), "reason", insight.reason()))
                .put("id", insight.id())
                .put("name", insight.name())
                .put("category", insight.category().name())
                .put("kubernetesVersion", Objects.toString(insight.version(), null))
                .put("lastRefreshTime", time(insight.refreshedAt()));
    }

    static ObjectNode insight(Insight insight) {
        ObjectNode shape = insightSummary(insight).put("recommendation", insight.recommendation());
        ObjectNode status = object("status", insight.state().name());
        shape.putArray("resources")
                .addAll(each(
                        insight.resources(),
                        resource -> object(
                                resource.startsWith("arn:") ? "arn" : "kubernetesResourceUri",
                                resource,
                                "insightStatus",
                                status)));
        ObjectNode details = shape.putObject("categorySpecificSummary");
        details.putArray("addonCompatibilityDetails").addAll(each(insight.addons(), name -> object("name", name)));
        details.putArray("deprecationDetails").addAll(each(insight.deprecatedUses(), EksShapes::deprecation));
        return shape;
    }

    private static ObjectNode deprecation(Insight.DeprecatedUse use) {
        List<ObjectNode> clients = each(
                use.callers(),
                caller -> object("userAgent", caller.userAgent())
                        .put("numberOfRequestsLast30Days", caller.requestsInLast30Days())
                        .put("lastRequestTime", time(caller.lastRequestAt())));
        return object("usage", use.usage(), "clientStats", clients)
                .put("replacedWith", use.replacedWith())
                .put("stopServingVersion", Objects.toString(use.removedIn(), null));
    }

    static ObjectNode refresh(InsightsRefresh refresh) {
        return object("status", refresh.state().name(), "message", refresh.message())
                .put("startedAt", time(refresh.startedAt()));
    }

    private static ObjectNode health(List<Issue> issues) {
        return object(
                "issues",
                each(
                        issues,
                        issue -> object("code", issue.code(), "message", issue.message())
                                .putPOJO("resourceIds", issue.resourceIds())));
    }

    private static ObjectNode error(Issue error) {
        return object("errorCode", error.code(), "errorMessage", error.message())
                .putPOJO("resourceIds", error.resourceIds());
    }

    private static String camelCase(Enum<?> constant) {
        return Arrays.stream(constant.name().split("_"))
                .map(word -> word.charAt(0) + word.substring(1).toLowerCase(Locale.ROOT))
                .collect(joining());
    }

    /** Seconds since the epoch, to the millisecond. */
    private static @Nullable BigDecimal time(@Nullable Instant time) {
        return time == null ? null : BigDecimal.valueOf(time.toEpochMilli(), 3);
    }

    private static @Nullable BigDecimal midnight(@Nullable LocalDate day) {
        return day == null ? null : time(day.atStartOfDay(ZoneOffset.UTC).toInstant());
    }
}
