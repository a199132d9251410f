package dev.upshift.aws;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.upshift.aws.client.AwsFailures;
import dev.upshift.aws.client.AwsFields;
import dev.upshift.aws.client.Clients;
import dev.upshift.aws.client.EksCalls;
import dev.upshift.aws.mapping.NodegroupMapper;
import dev.upshift.model.aws.CapacityType;
import dev.upshift.model.aws.GroupDetail;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.ec2.Machine;
import dev.upshift.model.aws.ec2.ScalingGroupSettings;
import dev.upshift.model.aws.ec2.SelfManagedGroup;
import dev.upshift.model.aws.ec2.TemplateDetail;
import dev.upshift.model.aws.ec2.TrafficSource;
import dev.upshift.port.ComputePort;
import dev.upshift.port.RequestToken;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.ec2.model.ResponseLaunchTemplateData;
import software.amazon.awssdk.services.eks.model.CreateNodegroupRequest;
import software.amazon.awssdk.services.elasticloadbalancingv2.model.TargetHealthStateEnum;

/** Implements {@link ComputePort} with the AWS APIs. */
final class ComputeAdapter implements ComputePort {
    /** EC2 accepts 16 KB of user data, which can decompress to much more. */
    private static final int MOST_USER_DATA = 1 << 20;

    private final EksCalls calls;
    private final Clients clients;
    private final SelfManagedGroups groups;

    ComputeAdapter(EksCalls calls, Clients clients) {
        this.calls = calls;
        this.clients = clients;
        groups = new SelfManagedGroups(clients);
    }

    @Override
    public Optional<GroupDetail> groupDetail(String nodegroup) {
        return calls.find(
                        "DescribeNodegroup",
                        eks -> eks.describeNodegroup(request ->
                                request.clusterName(calls.clusterName()).nodegroupName(nodegroup)))
                .map(answer ->
                        NodegroupMapper.detail(AwsFields.required(answer.nodegroup(), "node group " + nodegroup)));
    }

    @Override
    public Optional<ScalingGroupSettings> scalingGroupSettings(String nodegroup) {
        return new ScalingGroupAttachments(clients).of(nodegroup);
    }

    @Override
    public void attach(String scalingGroup, TrafficSource source) {
        new ScalingGroupAttachments(clients).attach(scalingGroup, source);
    }

    @Override
    public List<TemplateDetail> templateDetails(String templateId) {
        return AwsFailures.call(
                "ec2:DescribeLaunchTemplateVersions",
                () -> clients
                        .ec2()
                        .describeLaunchTemplateVersionsPaginator(request -> request.launchTemplateId(templateId))
                        .launchTemplateVersions()
                        .stream()
                        .map(version -> detailOf(
                                new Nodegroup.Template(
                                        templateId,
                                        AwsFields.required(
                                                version.versionNumber(), "the number of a version of " + templateId)),
                                version.launchTemplateData()))
                        .toList());
    }

    private static TemplateDetail detailOf(Nodegroup.Template template, @Nullable ResponseLaunchTemplateData data) {
        if (data == null) {
            return TemplateDetail.of(template, "", null);
        }
        return TemplateDetail.of(
                template,
                decoded(AwsFields.text(data.userData())),
                data.metadataOptions() == null ? null : data.metadataOptions().httpPutResponseHopLimit());
    }

    /** User data that cannot be decoded is checked as it is, so it counts as a script with unknown content. */
    private static String decoded(String base64) {
        try {
            byte[] bytes = Base64.getMimeDecoder().decode(base64);
            boolean gzipped = bytes.length > 1
                    && bytes[0] == (byte) GZIPInputStream.GZIP_MAGIC
                    && bytes[1] == (byte) (GZIPInputStream.GZIP_MAGIC >> Byte.SIZE);
            try (InputStream in =
                    gzipped ? new GZIPInputStream(new ByteArrayInputStream(bytes)) : new ByteArrayInputStream(bytes)) {
                return new String(in.readNBytes(MOST_USER_DATA), UTF_8);
            }
        } catch (IllegalArgumentException | IOException e) {
            return base64;
        }
    }

    @Override
    public List<Machine> unmanagedMachines() {
        return groups.machines();
    }

    @Override
    public Optional<SelfManagedGroup> selfManagedGroup(String name) {
        return groups.named(name);
    }

    @Override
    public Set<String> healthyTargets(String targetGroupArn) {
        return AwsFailures.call(
                        "elasticloadbalancing:DescribeTargetHealth",
                        () -> clients.loadBalancing()
                                .describeTargetHealth(request -> request.targetGroupArn(targetGroupArn)))
                .targetHealthDescriptions()
                .stream()
                .filter(target -> target.target() != null && target.targetHealth() != null)
                // A target group that no listener uses, or that has no health check, never reports a target as healthy.
                .filter(target -> target.targetHealth().state() == TargetHealthStateEnum.HEALTHY
                        || Set.of("Target.NotInUse", "Target.HealthCheckDisabled")
                                .contains(AwsFields.text(target.targetHealth().reasonAsString())))
                .map(target -> AwsFields.text(target.target().id()))
                .collect(Collectors.toUnmodifiableSet());
    }

    @Override
    public void createNodegroup(Nodegroup group, GroupDetail detail, RequestToken token) {
        Nodegroup.Scaling sizes = group.scaling();
        CreateNodegroupRequest.Builder request = CreateNodegroupRequest.builder()
                .clusterName(calls.clusterName())
                .nodegroupName(group.name())
                .nodeRole(detail.nodeRole())
                .subnets(group.subnetIds())
                .capacityType(
                        group.market() == CapacityType.UNKNOWN
                                ? null
                                : group.market().name())
                .instanceTypes(group.instanceTypes().isEmpty() ? null : group.instanceTypes())
                .scalingConfig(scaling ->
                        scaling.minSize(sizes.min()).maxSize(sizes.max()).desiredSize(sizes.desired()))
                .updateConfig(NodegroupMapper.request(group.updateConfig()))
                .labels(group.labels().isEmpty() ? null : group.labels())
                .taints(group.taints().stream().map(NodegroupMapper::request).toList())
                .tags(detail.tags().isEmpty() ? null : detail.tags())
                .clientRequestToken(token.value());
        // With a custom AMI, EKS refuses a type, a version or a release.
        if (!group.amiType().isCustom()) {
            request.amiType(group.amiType().name())
                    .version(group.version().toString())
                    .releaseVersion(group.releaseVersion());
        }
        if (detail.repairsNodes()) {
            request.nodeRepairConfig(NodegroupMapper.request(
                    Objects.requireNonNullElse(detail.repairLimits(), GroupDetail.RepairLimits.NONE)));
        }
        Optional.ofNullable(detail.warmPool()).map(NodegroupMapper::request).ifPresent(request::warmPoolConfig);
        Nodegroup.Template template = group.launchTemplate();
        GroupDetail.RemoteAccess ssh = detail.remoteAccess();
        if (template != null) {
            request.launchTemplate(spec -> spec.id(template.id()).version(Long.toString(template.version())));
        } else {
            request.diskSize(detail.diskSize());
        }
        if (template == null && ssh != null) {
            request.remoteAccess(access -> access.ec2SshKey(ssh.keyName())
                    .sourceSecurityGroups(ssh.securityGroups().isEmpty() ? null : ssh.securityGroups()));
        }
        calls.call("CreateNodegroup", eks -> eks.createNodegroup(request.build()));
    }

    @Override
    public void deleteNodegroup(String name) {
        calls.find(
                "DeleteNodegroup",
                eks -> eks.deleteNodegroup(
                        request -> request.clusterName(calls.clusterName()).nodegroupName(name)));
    }

    @Override
    public void deleteFargateProfile(String name) {
        calls.find(
                "DeleteFargateProfile",
                eks -> eks.deleteFargateProfile(
                        request -> request.clusterName(calls.clusterName()).fargateProfileName(name)));
    }

    @Override
    public void configureSelfManagedGroup(String name, long templateVersion, int max, int desired) {
        groups.configure(name, templateVersion, max, desired);
    }

    @Override
    public void terminate(String instanceId, boolean shrinks) {
        AwsFailures.call(
                "autoscaling:TerminateInstanceInAutoScalingGroup",
                () -> clients.autoScaling()
                        .terminateInstanceInAutoScalingGroup(
                                request -> request.instanceId(instanceId).shouldDecrementDesiredCapacity(shrinks)));
    }
}
