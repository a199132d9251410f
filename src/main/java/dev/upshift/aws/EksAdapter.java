package dev.upshift.aws;

import dev.upshift.aws.client.AwsFields;
import dev.upshift.aws.client.EksCalls;
import dev.upshift.aws.mapping.AddonMapper;
import dev.upshift.aws.mapping.ClusterMapper;
import dev.upshift.aws.mapping.InsightMapper;
import dev.upshift.aws.mapping.NodegroupMapper;
import dev.upshift.aws.mapping.UpdateMapper;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Version;
import dev.upshift.model.aws.Addon;
import dev.upshift.model.aws.AddonSchema;
import dev.upshift.model.aws.AddonVersion;
import dev.upshift.model.aws.Cluster;
import dev.upshift.model.aws.ClusterVersion;
import dev.upshift.model.aws.FargateProfile;
import dev.upshift.model.aws.Insight;
import dev.upshift.model.aws.InsightsRefresh;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateConfig;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.port.EksPort;
import dev.upshift.port.EksPort.AddonRequest;
import dev.upshift.port.EksPort.NodegroupVersionRequest;
import dev.upshift.port.RequestToken;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.eks.model.AddonVersionInfo;
import software.amazon.awssdk.services.eks.model.InsightSummary;
import software.amazon.awssdk.services.eks.model.LaunchTemplateSpecification;
import software.amazon.awssdk.services.eks.model.NodegroupUpdateConfig;
import software.amazon.awssdk.services.eks.model.UpdateNodegroupVersionRequest;

/** Implements {@link EksPort} with the EKS API. */
final class EksAdapter implements EksPort {
    private final EksCalls calls;
    private final String cluster;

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
        return calls.find(
                        "DescribeNodegroup",
                        eks -> eks.describeNodegroup(
                                request -> request.clusterName(cluster).nodegroupName(name)))
                .map(answer -> NodegroupMapper.nodegroup(AwsFields.required(answer.nodegroup(), "node group " + name)));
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
        return calls.find(
                        "DescribeAddon",
                        eks -> eks.describeAddon(
                                request -> request.clusterName(cluster).addonName(name)))
                .map(answer -> AddonMapper.addon(AwsFields.required(answer.addon(), "add-on " + name)));
    }

    @Override
    public List<AddonVersion> addonBuilds(String addon) {
        List<AddonVersionInfo> offered = calls.call(
                "DescribeAddonVersions",
                eks -> eks.describeAddonVersionsPaginator(request -> request.addonName(addon)).addons().stream()
                        .filter(info -> addon.equals(info.addonName()))
                        .flatMap(info -> info.addonVersions().stream())
                        .toList());
        return AddonMapper.builds(addon, offered, this::cluster);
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
        return names.stream().flatMap(name -> fargateProfile(name).stream()).toList();
    }

    private Optional<FargateProfile> fargateProfile(String name) {
        return calls.find(
                        "DescribeFargateProfile",
                        eks -> eks.describeFargateProfile(
                                request -> request.clusterName(cluster).fargateProfileName(name)))
                .map(answer -> ClusterMapper.fargateProfile(
                        AwsFields.required(answer.fargateProfile(), "Fargate profile " + name)));
    }

    @Override
    public List<String> updateIds(UpdateSubject subject) {
        return calls.find(
                        "ListUpdates",
                        eks -> eks
                                .listUpdatesPaginator(request -> request.name(cluster)
                                        .nodegroupName(nameIf(UpdateSubject.Kind.NODEGROUP, subject))
                                        .addonName(nameIf(UpdateSubject.Kind.ADDON, subject)))
                                .updateIds()
                                .stream()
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

    @Override
    public Update updateClusterVersion(KubeVersion version, boolean force, RequestToken token) {
        var answer = calls.onCluster(
                "UpdateClusterVersion",
                eks -> eks.updateClusterVersion(request -> request.name(cluster)
                        .version(version.toString())
                        .force(force)
                        .clientRequestToken(token.value())));
        return UpdateMapper.update(UpdateSubject.CLUSTER, answer.update());
    }

    @Override
    public Update updateNodegroupVersion(NodegroupVersionRequest change, RequestToken token) {
        UpdateNodegroupVersionRequest.Builder request = UpdateNodegroupVersionRequest.builder()
                .clusterName(cluster)
                .nodegroupName(change.nodegroup())
                .version(Objects.toString(change.version(), null))
                .releaseVersion(change.releaseVersion())
                .force(change.force())
                .clientRequestToken(token.value());
        Nodegroup.Template template = change.launchTemplate();
        if (template != null) {
            // EKS describes a template by id and name, but refuses a request that has both.
            request.launchTemplate(LaunchTemplateSpecification.builder()
                    .id(template.id())
                    .version(Long.toString(template.version()))
                    .build());
        }
        var answer = calls.call("UpdateNodegroupVersion", eks -> eks.updateNodegroupVersion(request.build()));
        return UpdateMapper.update(UpdateSubject.nodegroup(change.nodegroup()), answer.update());
    }

    @Override
    public Update updateNodegroupConfig(String nodegroup, UpdateConfig config, RequestToken token) {
        NodegroupUpdateConfig updateConfig = NodegroupMapper.request(config);
        var answer = calls.call(
                "UpdateNodegroupConfig",
                eks -> eks.updateNodegroupConfig(request -> request.clusterName(cluster)
                        .nodegroupName(nodegroup)
                        .updateConfig(updateConfig)
                        .clientRequestToken(token.value())));
        return UpdateMapper.update(UpdateSubject.nodegroup(nodegroup), answer.update());
    }

    @Override
    public Update scaleNodegroup(String nodegroup, Nodegroup.Scaling sizes, RequestToken token) {
        var answer = calls.call(
                "UpdateNodegroupConfig",
                eks -> eks.updateNodegroupConfig(request -> request.clusterName(cluster)
                        .nodegroupName(nodegroup)
                        .scalingConfig(scaling -> scaling.minSize(sizes.min())
                                .maxSize(sizes.max())
                                .desiredSize(sizes.desired()))
                        .clientRequestToken(token.value())));
        return UpdateMapper.update(UpdateSubject.nodegroup(nodegroup), answer.update());
    }

    @Override
    public Update enableExtendedSupport(RequestToken token) {
        var answer = calls.onCluster(
                "UpdateClusterConfig",
                eks -> eks.updateClusterConfig(request -> request.name(cluster)
                        .upgradePolicy(policy -> policy.supportType("EXTENDED"))
                        .clientRequestToken(token.value())));
        return UpdateMapper.update(UpdateSubject.CLUSTER, answer.update());
    }

    @Override
    public Update updateAddon(AddonRequest change, RequestToken token) {
        var answer = calls.call(
                "UpdateAddon",
                eks -> eks.updateAddon(request -> request.clusterName(cluster)
                        .addonName(change.addon())
                        .addonVersion(change.version().toString())
                        .resolveConflicts(change.conflicts().name())
                        .configurationValues(change.configurationValues())
                        .serviceAccountRoleArn(change.serviceAccountRoleArn())
                        .clientRequestToken(token.value())));
        return UpdateMapper.update(UpdateSubject.addon(change.addon()), answer.update());
    }

    @Override
    public Addon createAddon(AddonRequest change, RequestToken token) {
        var answer = calls.call(
                "CreateAddon",
                eks -> eks.createAddon(request -> request.clusterName(cluster)
                        .addonName(change.addon())
                        .addonVersion(change.version().toString())
                        .resolveConflicts(change.conflicts().name())
                        .configurationValues(change.configurationValues())
                        .serviceAccountRoleArn(change.serviceAccountRoleArn())
                        .clientRequestToken(token.value())));
        return AddonMapper.addon(AwsFields.required(answer.addon(), "add-on " + change.addon()));
    }
}
