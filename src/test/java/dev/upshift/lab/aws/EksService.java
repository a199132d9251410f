package dev.upshift.lab.aws;

import static dev.upshift.lab.aws.wire.WireTrees.each;
import static dev.upshift.lab.aws.wire.WireTrees.object;
import static dev.upshift.lab.aws.wire.WireTrees.required;
import static dev.upshift.lab.aws.wire.WireTrees.text;

import dev.upshift.lab.aws.wire.AwsError;
import dev.upshift.lab.aws.wire.AwsService;
import dev.upshift.lab.aws.wire.Protocol;
import dev.upshift.lab.aws.wire.WireRequest;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.aws.AddonSchema;
import dev.upshift.model.aws.AddonVersion;
import dev.upshift.model.aws.FargateProfile;
import dev.upshift.model.aws.Insight;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.port.ClusterAccess;
import dev.upshift.port.EksPort;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** EKS's routes, and the calls among them that only read. */
final class EksService implements AwsService {
    private final LabAccount account;
    private final EksPort.Writer eks;
    private final ComputeCalls compute;
    private final Supplier<ClusterAccess.Endpoint> apiServer;
    private final Pages pages;
    private final List<Route> routes = new ArrayList<>();

    private record Route(
            String operation, Pattern line, List<String> parameters, Function<JsonNode, ObjectNode> handler) {}

    EksService(
            LabAccount account,
            EksPort.Writer eks,
            ComputeCalls compute,
            RoleCalls roles,
            Supplier<ClusterAccess.Endpoint> apiServer,
            Pages pages) {
        this.account = account;
        this.eks = eks;
        this.compute = compute;
        this.apiServer = apiServer;
        this.pages = pages;

        add("ListClusters", "GET /clusters", input -> page("clusters", List.of(account.cluster()), input));
        add("DescribeClusterVersions", "GET /cluster-versions", this::clusterVersions);
        add("DescribeAddonVersions", "GET /addons/supported-versions", this::addonVersions);
        add("DescribeAddonConfiguration", "GET /addons/configuration-schemas", this::addonSchema);
        onCluster("DescribeCluster", "GET", "", this::cluster);
        onCluster("ListUpdates", "GET", "/updates", this::updateIds);
        onCluster("DescribeUpdate", "GET", "/updates/{updateId}", this::update);
        onCluster("ListInsights", "POST", "/insights", this::insights);
        onCluster("DescribeInsight", "GET", "/insights/{id}", this::insight);
        onCluster("DescribeInsightsRefresh", "GET", "/insights-refresh", this::refresh);
        onCluster("StartInsightsRefresh", "POST", "/insights-refresh", this::startRefresh);
        onCluster("ListNodegroups", "GET", "/node-groups", input -> page("nodegroups", eks.nodegroupNames(), input));
        onCluster("DescribeNodegroup", "GET", "/node-groups/{nodegroupName}", this::nodegroup);
        onCluster("ListAddons", "GET", "/addons", input -> page("addons", eks.addonNames(), input));
        onCluster("DescribeAddon", "GET", "/addons/{addonName}", this::addon);
        onCluster("ListFargateProfiles", "GET", "/fargate-profiles", this::profileNames);
        onCluster("DescribeFargateProfile", "GET", "/fargate-profiles/{fargateProfileName}", this::profile);

        onCluster("ListPodIdentityAssociations", "GET", "/pod-identity-associations", roles::associations);
        onCluster(
                "DescribePodIdentityAssociation",
                "GET",
                "/pod-identity-associations/{associationId}",
                roles::association);
        EksChanges changes = new EksChanges(eks);
        onCluster("UpdateClusterVersion", "POST", "/updates", changes::clusterVersion);
        onCluster(
                "UpdateNodegroupVersion",
                "POST",
                "/node-groups/{nodegroupName}/update-version",
                changes::nodegroupVersion);
        onCluster(
                "UpdateNodegroupConfig",
                "POST",
                "/node-groups/{nodegroupName}/update-config",
                changes::nodegroupConfig);
        onCluster("UpdateClusterConfig", "POST", "/update-config", changes::clusterConfig);
        onCluster("UpdateAddon", "POST", "/addons/{addonName}/update", changes::updateAddon);
        onCluster("CreateAddon", "POST", "/addons", changes::createAddon);
        onCluster("CreateNodegroup", "POST", "/node-groups", compute::createNodegroup);
        onCluster("DeleteNodegroup", "DELETE", "/node-groups/{nodegroupName}", compute::deleteNodegroup);
        onCluster("DeleteFargateProfile", "DELETE", "/fargate-profiles/{fargateProfileName}", compute::deleteProfile);
    }

    @Override
    public Protocol protocol() {
        return Protocol.REST_JSON;
    }

    @Override
    public Operation route(WireRequest request) {
        String line = request.method() + " " + request.uri().getPath();
        for (Route route : routes) {
            Matcher match = route.line().matcher(line);
            if (match.matches()) {
                ObjectNode input = request.json().setAll(request.query());
                route.parameters().forEach(name -> input.put(name, match.group(name)));
                String region = request.scope().orElseThrow().region();
                return new Operation(route.operation(), input, asked -> {
                    requireCluster(text(asked, "cluster"), region);
                    return route.handler().apply(asked);
                });
            }
        }
        throw AwsError.unknownOperation(line);
    }

    private void requireCluster(@Nullable String name, String region) {
        if (name != null && !(name.equals(account.cluster()) && region.equals(account.region()))) {
            throw AwsError.notFound("No cluster found for name: " + name + ".");
        }
    }

    private void onCluster(String operation, String method, String path, Function<JsonNode, ObjectNode> handler) {
        add(operation, method + " /clusters/{cluster}" + path, handler);
    }

    private void add(String operation, String line, Function<JsonNode, ObjectNode> handler) {
        Matcher placeholders = Pattern.compile("\\{(\\w+)}").matcher(line);
        List<String> names = placeholders.results().map(match -> match.group(1)).toList();
        routes.add(new Route(operation, Pattern.compile(placeholders.replaceAll("(?<$1>[^/]+)")), names, handler));
    }

    private ObjectNode page(String field, List<?> items, JsonNode input) {
        return pages.of(field, items, text(input, "nextToken"));
    }

    private ObjectNode cluster(JsonNode input) {
        return object("cluster", EksShapes.cluster(eks.cluster(), apiServer.get()));
    }

    private ObjectNode clusterVersions(JsonNode input) {
        return page("clusterVersions", each(eks.clusterVersions(), EksShapes::clusterVersion), input);
    }

    private ObjectNode addonVersions(JsonNode input) {
        String name = required(input, "addonName");
        // AWS lists the newest first, and Terraform's provider takes the first for the most recent.
        List<ObjectNode> builds = eks.addonVersions(name).stream()
                .filter(build -> !input.has("kubernetesVersion")
                        || build.fits(KubeVersion.parse(required(input, "kubernetesVersion"))))
                .sorted(Comparator.comparing(AddonVersion::version).reversed())
                .map(EksShapes::build)
                .toList();
        return page(
                "addons",
                builds.isEmpty() ? List.of() : List.of(object("addonName", name, "addonVersions", builds)),
                input);
    }

    private ObjectNode addonSchema(JsonNode input) {
        AddonSchema schema = eks.addonSchema(required(input, "addonName"), EksChanges.addonVersion(input));
        return object().put("addonName", schema.addon())
                .put("addonVersion", schema.version().toString())
                .put("configurationSchema", schema.schema().toString());
    }

    private ObjectNode updateIds(JsonNode input) {
        return page("updateIds", eks.updateIds(subject(input)), input);
    }

    private ObjectNode update(JsonNode input) {
        return object("update", EksShapes.update(eks.update(subject(input), required(input, "updateId"))));
    }

    private static UpdateSubject subject(JsonNode input) {
        if (input.has("nodegroupName")) {
            return UpdateSubject.nodegroup(required(input, "nodegroupName"));
        }
        return input.has("addonName") ? UpdateSubject.addon(required(input, "addonName")) : UpdateSubject.CLUSTER;
    }

    private ObjectNode insights(JsonNode input) {
        return page("insights", each(eks.insights(), EksShapes::insightSummary), input);
    }

    private ObjectNode insight(JsonNode input) {
        String id = required(input, "id");
        Optional<Insight> found = eks.insights().stream()
                .filter(insight -> insight.id().equals(id))
                .findFirst();
        return object("insight", found(found.map(EksShapes::insight), "insight", id));
    }

    private ObjectNode refresh(JsonNode input) {
        return found(eks.insightsRefresh().map(EksShapes::refresh), "insights refresh", account.cluster());
    }

    private ObjectNode startRefresh(JsonNode input) {
        eks.startInsightsRefresh();
        return object("status", "IN_PROGRESS");
    }

    private ObjectNode nodegroup(JsonNode input) {
        String name = required(input, "nodegroupName");
        return object(
                "nodegroup",
                found(eks.nodegroup(name).map(EksShapes::nodegroup).map(compute::withDetail), "node group", name)
                        .put("clusterName", account.cluster()));
    }

    private ObjectNode addon(JsonNode input) {
        String name = required(input, "addonName");
        return object(
                "addon",
                found(eks.addon(name).map(EksShapes::addon), "addon", name).put("clusterName", account.cluster()));
    }

    private ObjectNode profileNames(JsonNode input) {
        return page(
                "fargateProfileNames",
                eks.fargateProfiles().stream().map(FargateProfile::name).toList(),
                input);
    }

    private ObjectNode profile(JsonNode input) {
        String name = required(input, "fargateProfileName");
        Optional<FargateProfile> found = eks.fargateProfiles().stream()
                .filter(profile -> profile.name().equals(name))
                .findFirst();
        return object("fargateProfile", found(found.map(EksShapes::profile), "Fargate Profile", name));
    }

    private static ObjectNode found(Optional<ObjectNode> shape, String kind, String name) {
        return shape.orElseThrow(() -> AwsError.notFound("No " + kind + " found for name: " + name + "."));
    }
}
