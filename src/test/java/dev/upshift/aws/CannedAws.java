package dev.upshift.aws;

import dev.upshift.lab.aws.Backend;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Names;
import dev.upshift.model.Version;
import dev.upshift.model.aws.Addon;
import dev.upshift.model.aws.AddonSchema;
import dev.upshift.model.aws.AddonVersion;
import dev.upshift.model.aws.AmiRelease;
import dev.upshift.model.aws.AmiType;
import dev.upshift.model.aws.CapacityType;
import dev.upshift.model.aws.Cluster;
import dev.upshift.model.aws.ClusterVersion;
import dev.upshift.model.aws.FargateProfile;
import dev.upshift.model.aws.Insight;
import dev.upshift.model.aws.InsightsRefresh;
import dev.upshift.model.aws.Issue;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.Status;
import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateConfig;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.aws.ec2.InstanceType;
import dev.upshift.model.aws.ec2.LaunchTemplateVersion;
import dev.upshift.model.aws.ec2.QuotaClass;
import dev.upshift.model.aws.ec2.Reservation;
import dev.upshift.model.aws.ec2.ScalingGroup;
import dev.upshift.model.aws.ec2.Subnet;
import dev.upshift.model.aws.ec2.TypeOffering;
import dev.upshift.model.aws.ec2.VcpuQuota;
import dev.upshift.model.kube.Taint;
import dev.upshift.port.ClusterAccess;
import dev.upshift.port.EksPort.AddonRequest;
import dev.upshift.port.EksPort.NodegroupVersionRequest;
import dev.upshift.port.PortException;
import dev.upshift.port.QuotasPort;
import dev.upshift.port.QuotasPort.QuotaKey;
import dev.upshift.port.RequestToken;
import java.net.URI;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;

/** Fixed answers in which every field is set, and no two alike, so that a field lost or swapped on the wire shows. */
final class CannedAws extends CannedCompute implements QuotasPort {
    static final KubeVersion V1_32 = KubeVersion.parse("1.32");
    static final KubeVersion V1_33 = KubeVersion.parse("1.33");
    static final Version COREDNS = Version.parse("v1.11.4-eksbuild.2");
    static final Instant NOON = Instant.parse("2026-03-04T12:00:00.250Z");
    static final Nodegroup.Template TEMPLATE = new Nodegroup.Template("lt-0abc", 3);
    static final ClusterAccess.Endpoint API_SERVER =
            new ClusterAccess.Endpoint(URI.create("https://127.0.0.1:1"), "Q0E=");

    private static final List<Issue> ISSUES =
            List.of(new Issue("AccessDenied", "The role is gone.", List.of("role-1")));

    volatile Reservation.Verdict reservationVerdict = Reservation.Verdict.AVAILABLE;

    @Override
    public Cluster cluster() {
        return new Cluster(
                "shop",
                "arn:aws:eks:eu-west-1:111122223333:cluster/shop",
                NOON,
                V1_32,
                "eks.7",
                Status.ACTIVE,
                List.of("subnet-a", "subnet-b"),
                ISSUES,
                false,
                true,
                true,
                Map.of("team", "platform"),
                false);
    }

    @Override
    public List<ClusterVersion> clusterVersions() {
        LocalDate day = LocalDate.of(2025, 1, 23);
        return List.of(
                new ClusterVersion(KubeVersion.parse("1.30"), null, null, null),
                new ClusterVersion(V1_32, day, day.plusMonths(14), day.plusMonths(26)),
                new ClusterVersion(V1_33, day.plusMonths(4), day.plusMonths(18), day.plusMonths(30)));
    }

    @Override
    public List<String> nodegroupNames() {
        return List.of("general", "custom", "batch");
    }

    @Override
    public Optional<Nodegroup> nodegroup(String name) {
        return switch (name) {
            case "general", "batch" ->
                Optional.of(new Nodegroup(
                        name,
                        Status.DEGRADED,
                        V1_32,
                        "1.32.9-20260120",
                        new AmiType("AL2023_x86_64_STANDARD"),
                        List.of("m6i.large", "m5.large"),
                        CapacityType.SPOT,
                        List.of("subnet-a"),
                        new Nodegroup.Scaling(1, 9, 4),
                        new UpdateConfig(null, 25, UpdateConfig.Strategy.MINIMAL),
                        null,
                        Map.of("tier", "web"),
                        List.of(new Taint("spot", "", Taint.Effect.PREFER_NO_SCHEDULE)),
                        ISSUES));
            case "custom" ->
                Optional.of(new Nodegroup(
                        name,
                        Status.ACTIVE,
                        V1_32,
                        "ami-0old",
                        AmiType.CUSTOM,
                        List.of(),
                        CapacityType.ON_DEMAND,
                        List.of("subnet-b"),
                        new Nodegroup.Scaling(0, 1, 0),
                        UpdateConfig.EKS_DEFAULT,
                        TEMPLATE,
                        Map.of(),
                        List.of(),
                        List.of()));
            default -> Optional.empty();
        };
    }

    @Override
    public List<String> addonNames() {
        return List.of("coredns", "kube-proxy", "vpc-cni");
    }

    @Override
    public Optional<Addon> addon(String name) {
        return Optional.of(name)
                .filter(addonNames()::contains)
                .map(found -> new Addon(
                        found,
                        COREDNS,
                        Status.UPDATE_FAILED,
                        "{\"replicaCount\":3}",
                        "arn:aws:iam::111122223333:role/dns",
                        List.of("association-1"),
                        ISSUES));
    }

    @Override
    public List<AddonVersion> addonVersions(String addon) {
        return List.of(
                new AddonVersion(addon, COREDNS, List.of(V1_32, V1_33), List.of(V1_32), false),
                new AddonVersion(addon, Version.parse("v1.12.1-eksbuild.10"), List.of(V1_33), List.of(V1_33), true));
    }

    @Override
    public AddonSchema addonSchema(String addon, Version version) {
        return new AddonSchema(addon, version, JsonMapper.shared().readTree("{\"properties\":{\"corefile\":{}}}"));
    }

    @Override
    public List<FargateProfile> fargateProfiles() {
        return List.of(new FargateProfile(
                "jobs",
                Status.DELETING,
                List.of(
                        new FargateProfile.Selector("jobs-*", Map.of("size", "s?")),
                        new FargateProfile.Selector("reports", Map.of()))));
    }

    @Override
    public List<String> updateIds(UpdateSubject subject) {
        return IntStream.rangeClosed(1, 5)
                .mapToObj(number -> Names.of(subject.kind()) + "-" + number)
                .toList();
    }

    @Override
    public Update update(UpdateSubject subject, String id) {
        if (!updateIds(subject).contains(id)) {
            throw new PortException(PortException.Kind.NOT_FOUND, "No update found for ID: " + id, "");
        }
        return new Update(
                id,
                subject,
                Update.Type.VERSION_ROLLBACK,
                Update.State.FAILED,
                new Update.Params(V1_33, "1.33.5-20260120", 4L, COREDNS),
                NOON,
                List.of(new Issue("PodEvictionFailure", "Reached max retries.", List.of("node-1"))));
    }

    @Override
    public List<Insight> insights() {
        Insight.DeprecatedUse use = new Insight.DeprecatedUse(
                "/apis/batch/v1beta1/cronjobs",
                "/apis/batch/v1/cronjobs",
                V1_33,
                List.of(new Insight.Caller("helm", 12, NOON)));
        return List.of(
                new Insight(
                        "passing",
                        "Kubelet version skew",
                        Insight.Category.ROLLBACK_READINESS,
                        null,
                        Insight.State.PASSING,
                        "All level.",
                        "",
                        null,
                        List.of(),
                        List.of(),
                        List.of()),
                new Insight(
                        "failing",
                        "Deprecated APIs",
                        Insight.Category.UPGRADE_READINESS,
                        V1_33,
                        Insight.State.ERROR,
                        "In use.",
                        "Move on.",
                        NOON,
                        List.of("/apis/batch/v1beta1", "arn:aws:eks:::addon/x"),
                        List.of("coredns"),
                        List.of(use)));
    }

    @Override
    public Optional<InsightsRefresh> insightsRefresh() {
        return Optional.of(new InsightsRefresh(InsightsRefresh.State.IN_PROGRESS, NOON, "Looking."));
    }

    @Override
    public void startInsightsRefresh() {
        changes.add(List.of("refresh"));
    }

    @Override
    public Update updateClusterVersion(KubeVersion version, boolean force, RequestToken token) {
        return started(UpdateSubject.CLUSTER, version, force, token);
    }

    @Override
    public Update updateNodegroupVersion(NodegroupVersionRequest request, RequestToken token) {
        return started(UpdateSubject.nodegroup(request.nodegroup()), request, token);
    }

    @Override
    public Update updateNodegroupConfig(String nodegroup, UpdateConfig config, RequestToken token) {
        return started(UpdateSubject.nodegroup(nodegroup), nodegroup, config, token);
    }

    @Override
    public Update updateAddon(AddonRequest request, RequestToken token) {
        return started(UpdateSubject.addon(request.addon()), request, token);
    }

    @Override
    public Addon createAddon(AddonRequest request, RequestToken token) {
        changes.add(List.of(request, token));
        return addon(request.addon()).orElseThrow();
    }

    @Override
    public Update scaleNodegroup(String nodegroup, Nodegroup.Scaling sizes, RequestToken token) {
        return started(UpdateSubject.nodegroup(nodegroup), nodegroup, sizes, token);
    }

    @Override
    public Update enableExtendedSupport(RequestToken token) {
        return started(UpdateSubject.CLUSTER, token);
    }

    @Override
    public LaunchTemplateVersion createLaunchTemplateVersionOfType(
            Nodegroup.Template source, String instanceType, String description, RequestToken token) {
        changes.add(List.of(source, instanceType, description, token));
        return new LaunchTemplateVersion(source.id(), 4, description, "ami-0old", instanceType);
    }

    @Override
    public List<TypeOffering> offerings(Collection<String> patterns) {
        return List.of(new TypeOffering("g6.xlarge", "eu-west-1a"), new TypeOffering("g6.2xlarge", "eu-west-1b"));
    }

    @Override
    public Optional<ScalingGroup> scalingGroup(String nodegroup) {
        return Optional.of(new ScalingGroup(
                nodegroup,
                "eks-" + nodegroup,
                List.of(
                        new ScalingGroup.Member("i-1", "eu-west-1a", ScalingGroup.State.HELD),
                        new ScalingGroup.Member("i-2", "eu-west-1b", ScalingGroup.State.IN_SERVICE)),
                List.of("There is no capacity."),
                null));
    }

    @Override
    public Set<String> vpcEndpoints(String subnetId) {
        return Set.of("ecr.api", "s3");
    }

    @Override
    public List<Reservation> reservations() {
        return List.of(new Reservation("cr-1", "g6.xlarge", "eu-west-1a", 2, Reservation.PROBE, NOON));
    }

    @Override
    public Reservation.Answer reserve(Reservation.Request request, RequestToken token) {
        changes.add(List.of(request, token));
        return new Reservation.Answer(
                reservationVerdict, reservationVerdict == Reservation.Verdict.AVAILABLE ? "cr-2" : null, "As canned.");
    }

    @Override
    public void cancelReservation(String id) {
        changes.add(List.of(id));
    }

    private Update started(UpdateSubject subject, Object... arguments) {
        changes.add(List.of(arguments));
        return new Update(
                "new",
                subject,
                Update.Type.VERSION_UPDATE,
                Update.State.IN_PROGRESS,
                Update.Params.NONE,
                NOON,
                List.of());
    }

    @Override
    public List<Subnet> discoverableSubnets(String subnetId) {
        return List.of();
    }

    @Override
    public Map<String, Integer> freePrefixes(Collection<String> subnetIds) {
        return Map.of();
    }

    @Override
    public List<Subnet> subnets(Collection<String> ids) {
        return ids.stream()
                .filter(id -> !id.equals("subnet-gone"))
                .map(id -> new Subnet(id, "eu-west-1a", 17))
                .toList();
    }

    @Override
    public List<InstanceType> instanceTypes(Collection<String> names) {
        return names.stream()
                .map(name -> new InstanceType(name, 48, 196_608, name.startsWith("g") ? 4 : 0, null))
                .toList();
    }

    @Override
    public List<LaunchTemplateVersion> launchTemplateVersions(String templateId) {
        return List.of(
                new LaunchTemplateVersion(templateId, 1, "", null, null),
                new LaunchTemplateVersion(templateId, 2, "R&D <test>", "ami-0older", null),
                new LaunchTemplateVersion(templateId, 3, "hardened", "ami-0old", "c7g.large"));
    }

    @Override
    public Optional<AmiRelease> recommendedRelease(AmiType amiType, KubeVersion version) {
        return amiType.isAmazonLinux2() && version.isAfter(V1_32)
                ? Optional.empty()
                : Optional.of(new AmiRelease(amiType, version, version + "-of-" + amiType));
    }

    @Override
    public List<VcpuQuota> vcpuQuotas(Set<QuotaKey> quotas) {
        return Stream.of(
                        new VcpuQuota(QuotaClass.INF, CapacityType.ON_DEMAND, 8, 4),
                        new VcpuQuota(QuotaClass.G_AND_VT, CapacityType.ON_DEMAND, 64, 0),
                        new VcpuQuota(QuotaClass.STANDARD, CapacityType.ON_DEMAND, 640, 118),
                        new VcpuQuota(QuotaClass.STANDARD, CapacityType.SPOT, 256, 24))
                .filter(quota -> quotas.contains(new QuotaKey(quota.quotaClass(), quota.market())))
                .toList();
    }

    @Override
    public LaunchTemplateVersion createLaunchTemplateVersion(
            Nodegroup.Template source, String imageId, String description, RequestToken token) {
        changes.add(List.of(source, imageId, description, token));
        return new LaunchTemplateVersion(source.id(), 4, description, imageId, "c7g.large");
    }

    Backend backend() {
        return new Backend(this, this, this, this, this, this);
    }
}
