package dev.upshift.sandbox.eks;

import static java.util.Objects.requireNonNull;

import dev.upshift.model.KubeVersion;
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
import dev.upshift.model.aws.UpdateConfig;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.port.EksPort;
import dev.upshift.port.EksPort.AddonRequest;
import dev.upshift.port.EksPort.NodegroupVersionRequest;
import dev.upshift.port.RequestToken;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** The model's EKS API. */
record ModelEks(
        EksModel model,
        Account account,
        ControlPlaneModel controlPlane,
        NodegroupModel groups,
        AddonModel addons,
        InsightModel insightModel,
        Lifecycles lifecycles)
        implements EksPort.Writer {

    @Override
    public Cluster cluster() {
        return model.call(controlPlane::describe);
    }

    @Override
    public List<ClusterVersion> clusterVersions() {
        return model.call(account.offerings::clusterVersions);
    }

    @Override
    public List<String> nodegroupNames() {
        return model.call(() -> List.copyOf(account.nodegroups.keySet()));
    }

    @Override
    public Optional<Nodegroup> nodegroup(String name) {
        return model.call(() -> groups.describe(name));
    }

    @Override
    public Optional<GroupDetail> groupDetail(String nodegroup) {
        return model.call(() ->
                Optional.of(nodegroup).filter(account.nodegroups::containsKey).map(lifecycles::detailOf));
    }

    @Override
    public List<String> addonNames() {
        return model.call(() -> List.copyOf(account.addons.keySet()));
    }

    @Override
    public Optional<Addon> addon(String name) {
        return model.call(() -> Optional.ofNullable(account.addons.get(name)));
    }

    @Override
    public List<AddonVersion> addonVersions(String addon) {
        return model.call(() -> account.offerings.versionsOf(addon));
    }

    @Override
    public AddonSchema addonSchema(String addon, Version version) {
        return model.call(() -> addons.schema(addon, version));
    }

    @Override
    public List<FargateProfile> fargateProfiles() {
        return model.call(() -> List.copyOf(account.fargateProfiles));
    }

    @Override
    public Optional<String> podIdentityRole(String namespace, String serviceAccount) {
        return account.fleet.podIdentityRole(namespace, serviceAccount);
    }

    @Override
    public List<String> updateIds(UpdateSubject subject) {
        // AWS guarantees no order, so the sandbox returns one that callers cannot rely on.
        return model.call(() ->
                account.updates.of(subject).stream().map(Update::id).sorted().toList());
    }

    @Override
    public Update update(UpdateSubject subject, String id) {
        return model.call(() -> account.updates
                .find(subject, id)
                .orElseThrow(() -> AwsRefusals.notFound("update " + id + " of " + subject)));
    }

    @Override
    public List<Insight> insights() {
        return model.call(() -> account.insights);
    }

    @Override
    public Optional<InsightsRefresh> insightsRefresh() {
        return model.call(() -> Optional.ofNullable(account.refresh));
    }

    @Override
    public void startInsightsRefresh() {
        model.call(insightModel::startRefresh);
    }

    @Override
    public Update updateClusterVersion(KubeVersion version, boolean force, RequestToken token) {
        return start(token, () -> controlPlane.start(version, force));
    }

    @Override
    public Update updateNodegroupVersion(NodegroupVersionRequest request, RequestToken token) {
        return start(token, () -> groups.startVersionUpdate(request));
    }

    @Override
    public Update updateNodegroupConfig(String nodegroup, UpdateConfig config, RequestToken token) {
        return start(token, () -> groups.startConfigChange(nodegroup, config));
    }

    @Override
    public Update scaleNodegroup(String nodegroup, Nodegroup.Scaling sizes, RequestToken token) {
        return start(token, () -> groups.startResizing(nodegroup, sizes));
    }

    @Override
    public void createNodegroup(Nodegroup group, GroupDetail detail, RequestToken token) {
        model.call(() -> account.once(token, () -> lifecycles.create(group, detail)));
    }

    @Override
    public void deleteNodegroup(String name) {
        model.run(() -> lifecycles.deleteGroup(name));
    }

    @Override
    public void deleteFargateProfile(String name) {
        model.run(() -> lifecycles.deleteProfile(name));
    }

    @Override
    public Update enableExtendedSupport(RequestToken token) {
        return start(token, controlPlane::enableExtendedSupport);
    }

    @Override
    public Update updateAddon(AddonRequest request, RequestToken token) {
        return start(token, () -> addons.update(request));
    }

    @Override
    public Addon createAddon(AddonRequest request, RequestToken token) {
        return model.call(() -> requireNonNull(account.addons.get(account.once(token, () -> addons.create(request)))));
    }

    private Update start(RequestToken token, Supplier<String> request) {
        return model.call(() -> account.updates.get(account.once(token, request)));
    }
}
