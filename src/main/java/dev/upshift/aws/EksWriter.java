package dev.upshift.aws;

import dev.upshift.aws.client.AwsFields;
import dev.upshift.aws.client.EksCalls;
import dev.upshift.aws.mapping.AddonMapper;
import dev.upshift.aws.mapping.NodegroupMapper;
import dev.upshift.aws.mapping.UpdateMapper;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.aws.Addon;
import dev.upshift.model.aws.CapacityType;
import dev.upshift.model.aws.GroupDetail;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateConfig;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.port.EksPort;
import dev.upshift.port.EksPort.AddonRequest;
import dev.upshift.port.EksPort.NodegroupVersionRequest;
import dev.upshift.port.RequestToken;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import software.amazon.awssdk.services.eks.model.CreateNodegroupRequest;
import software.amazon.awssdk.services.eks.model.UpdateNodegroupConfigRequest;
import software.amazon.awssdk.services.eks.model.UpdateNodegroupVersionRequest;

/** Adds the EKS calls that change a cluster. */
final class EksWriter extends EksAdapter implements EksPort.Writer {
    EksWriter(EksCalls calls) {
        super(calls);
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
    public Update enableExtendedSupport(RequestToken token) {
        var answer = calls.onCluster(
                "UpdateClusterConfig",
                eks -> eks.updateClusterConfig(request -> request.name(cluster)
                        .upgradePolicy(policy -> policy.supportType("EXTENDED"))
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
        Optional.ofNullable(change.launchTemplate())
                .map(NodegroupMapper::request)
                .ifPresent(request::launchTemplate);
        var answer = calls.call("UpdateNodegroupVersion", eks -> eks.updateNodegroupVersion(request.build()));
        return UpdateMapper.update(UpdateSubject.nodegroup(change.nodegroup()), answer.update());
    }

    @Override
    public Update updateNodegroupConfig(String nodegroup, UpdateConfig config, RequestToken token) {
        return configure(nodegroup, token, request -> request.updateConfig(NodegroupMapper.request(config)));
    }

    @Override
    public Update scaleNodegroup(String nodegroup, Nodegroup.Scaling sizes, RequestToken token) {
        return configure(nodegroup, token, request -> request.scalingConfig(NodegroupMapper.request(sizes)));
    }

    private Update configure(
            String nodegroup, RequestToken token, Consumer<UpdateNodegroupConfigRequest.Builder> change) {
        UpdateNodegroupConfigRequest request = UpdateNodegroupConfigRequest.builder()
                .clusterName(cluster)
                .nodegroupName(nodegroup)
                .clientRequestToken(token.value())
                .applyMutation(change)
                .build();
        var answer = calls.call("UpdateNodegroupConfig", eks -> eks.updateNodegroupConfig(request));
        return UpdateMapper.update(UpdateSubject.nodegroup(nodegroup), answer.update());
    }

    @Override
    public void createNodegroup(Nodegroup group, GroupDetail detail, RequestToken token) {

        CreateNodegroupRequest.Builder request = CreateNodegroupRequest.builder()
                .clusterName(cluster)
                .nodegroupName(group.name())
                .nodeRole(detail.nodeRole())
                .subnets(group.subnetIds())
                .capacityType(
                        group.market() == CapacityType.UNKNOWN
                                ? null
                                : group.market().name())
                .instanceTypes(group.instanceTypes().isEmpty() ? null : group.instanceTypes())
                .scalingConfig(NodegroupMapper.request(group.scaling()))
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
            request.launchTemplate(NodegroupMapper.request(template));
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
                        request -> request.clusterName(cluster).nodegroupName(name)));
    }

    @Override
    public void deleteFargateProfile(String name) {
        calls.find(
                "DeleteFargateProfile",
                eks -> eks.deleteFargateProfile(
                        request -> request.clusterName(cluster).fargateProfileName(name)));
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
