package dev.upshift.aws;

import dev.upshift.aws.client.AwsFields;
import dev.upshift.aws.client.EksCalls;
import dev.upshift.aws.mapping.AddonMapper;
import dev.upshift.aws.mapping.ClusterMapper;
import dev.upshift.aws.mapping.InsightMapper;
import dev.upshift.aws.mapping.NodegroupMapper;
import dev.upshift.aws.mapping.UpdateMapper;
import dev.upshift.model.Version;
import dev.upshift.model.aws.Addon;
import dev.upshift.model.aws.AddonSchema;
import dev.upshift.model.aws.AddonVersion;
import dev.upshift.model.aws.Cluster;
import dev.upshift.model.aws.ClusterVersion;
import dev.upshift.model.aws.FargateProfile;
import dev.upshift.model.aws.GroupDetail;
import dev.upshift.model.aws.Insight;
import dev.upshift.model.aws.InsightsRefresh;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.port.EksPort;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.eks.model.AddonVersionInfo;
import software.amazon.awssdk.services.eks.model.InsightSummary;
import software.amazon.awssdk.services.eks.model.ListUpdatesRequest;

/** Implements {@link EksPort} with the EKS API. */
class EksAdapter implements EksPort {
    final EksCalls calls;
    final String cluster;

    EksAdapter(EksCalls calls) {
        this.calls = calls;
        this.cluster = calls.clusterName();
    }

    @Override
    public Cluster cluster() {
        return ClusterMapper.cluster(calls.describeCluster());
    }

    @Override
    public List<ClusterVersion> clusterVersions() {
        return calls.call(
                "DescribeClusterVersions",
                eks ->
                        eks
                                .describeClusterVersionsPaginator(request -> request.includeAll(true))
                                .clusterVersions()
                                .stream()
                                .flatMap(offered -> ClusterMapper.clusterVersion(offered).stream())
                                .toList());
    }

    @Override
    public List<String> nodegroupNames() {
        return calls.onCluster(
                "ListNodegroups",
                eks -> eks.listNodegroupsPaginator(request -> request.clusterName(cluster)).nodegroups().stream()
                        .toList());
    }

    @Override
    public Optional<Nodegroup> nodegroup(String name) {
        return calls.describeNodegroup(name).map(NodegroupMapper::nodegroup);
    }

    @Override
    public Optional<GroupDetail> groupDetail(String nodegroup) {
        return calls.describeNodegroup(nodegroup).map(NodegroupMapper::detail);
    }

    @Override
    public List<String> addonNames() {
        return calls.onCluster(
                "ListAddons",
                eks -> eks.listAddonsPaginator(request -> request.clusterName(cluster)).addons().stream()
                        .toList());
    }

    @Override
    public Optional<Addon> addon(String name) {
        return calls.describeAddon(name).map(AddonMapper::addon);
    }

    @Override
    public List<AddonVersion> addonVersions(String addon) {
        List<AddonVersionInfo> offered = calls.call(
                "DescribeAddonVersions",
                eks -> eks.describeAddonVersionsPaginator(request -> request.addonName(addon)).addons().stream()
                        .filter(info -> addon.equals(info.addonName()))
                        .flatMap(info -> info.addonVersions().stream())
                        .toList());
        return AddonMapper.versions(addon, offered, this::cluster);
    }

    @Override
    public AddonSchema addonSchema(String addon, Version version) {
        var answer = calls.call(
                "DescribeAddonConfiguration",
                eks -> eks.describeAddonConfiguration(
                        request -> request.addonName(addon).addonVersion(version.toString())));
        return AddonMapper.schema(addon, version, answer.configurationSchema());
    }

    @Override
    public List<FargateProfile> fargateProfiles() {
        List<String> names =
                calls.onCluster(
                        "ListFargateProfiles",
                        eks -> eks
                                .listFargateProfilesPaginator(request -> request.clusterName(cluster))
                                .fargateProfileNames()
                                .stream()
                                .toList());
        return names.stream()
                .flatMap(name -> calls.describeFargateProfile(name).stream())
                .map(ClusterMapper::fargateProfile)
                .toList();
    }

    @Override
    public Optional<String> podIdentityRole(String namespace, String serviceAccount) {
        return calls.onCluster(
                        "ListPodIdentityAssociations",
                        eks -> eks
                                .listPodIdentityAssociationsPaginator(request -> request.clusterName(cluster)
                                        .namespace(namespace)
                                        .serviceAccount(serviceAccount))
                                .associations()
                                .stream()
                                .findFirst())
                .flatMap(summary -> calls.find(
                        "DescribePodIdentityAssociation",
                        eks -> eks.describePodIdentityAssociation(
                                request -> request.clusterName(cluster).associationId(summary.associationId()))))
                .map(answer -> AwsFields.required(answer.association(), "a Pod Identity association"))
                // If the association has a target role, the pod gets that role's permissions.
                .map(association -> AwsFields.text(association.targetRoleArn()).isEmpty()
                        ? association.roleArn()
                        : association.targetRoleArn());
    }

    @Override
    public List<String> updateIds(UpdateSubject subject) {
        ListUpdatesRequest request = ListUpdatesRequest.builder()
                .name(cluster)
                .nodegroupName(nameIf(UpdateSubject.Kind.NODEGROUP, subject))
                .addonName(nameIf(UpdateSubject.Kind.ADDON, subject))
                .build();
        return calls.find(
                        "ListUpdates",
                        eks -> eks.listUpdatesPaginator(request).updateIds().stream()
                                .toList())
                .orElse(List.of());
    }

    @Override
    public Update update(UpdateSubject subject, String id) {
        var answer = calls.call(
                "DescribeUpdate",
                eks -> eks.describeUpdate(request -> request.name(cluster)
                        .updateId(id)
                        .nodegroupName(nameIf(UpdateSubject.Kind.NODEGROUP, subject))
                        .addonName(nameIf(UpdateSubject.Kind.ADDON, subject))));
        return UpdateMapper.update(subject, answer.update());
    }

    private static @Nullable String nameIf(UpdateSubject.Kind kind, UpdateSubject subject) {
        return subject.kind() == kind ? subject.name() : null;
    }

    @Override
    public List<Insight> insights() {
        List<InsightSummary> listed = calls.onCluster(
                "ListInsights",
                eks -> eks.listInsightsPaginator(request -> request.clusterName(cluster)).insights().stream()
                        .toList());
        return listed.stream().map(this::withDetails).toList();
    }

    /** If a refresh removes the insight between the two calls, the summary from the list call is used. */
    private Insight withDetails(InsightSummary summary) {
        Insight listed = InsightMapper.summary(summary);
        if (listed.state() == Insight.State.PASSING) {
            return listed;
        }
        return calls.find(
                        "DescribeInsight",
                        eks -> eks.describeInsight(
                                request -> request.clusterName(cluster).id(listed.id())))
                .flatMap(answer -> Optional.ofNullable(answer.insight()))
                .map(InsightMapper::detailed)
                .orElse(listed);
    }

    @Override
    public Optional<InsightsRefresh> insightsRefresh() {
        return calls.find(
                        "DescribeInsightsRefresh",
                        eks -> eks.describeInsightsRefresh(request -> request.clusterName(cluster)))
                .flatMap(InsightMapper::refresh);
    }

    @Override
    public void startInsightsRefresh() {
        calls.onCluster(
                "StartInsightsRefresh", eks -> eks.startInsightsRefresh(request -> request.clusterName(cluster)));
    }
}
