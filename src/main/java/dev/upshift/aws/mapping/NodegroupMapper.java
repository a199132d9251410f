package dev.upshift.aws.mapping;

import dev.upshift.aws.client.AwsFields;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.aws.AmiType;
import dev.upshift.model.aws.CapacityType;
import dev.upshift.model.aws.GroupDetail;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.Status;
import dev.upshift.model.aws.UpdateConfig;
import dev.upshift.model.kube.Taint;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.eks.model.LaunchTemplateSpecification;
import software.amazon.awssdk.services.eks.model.NodeRepairConfig;
import software.amazon.awssdk.services.eks.model.NodeRepairConfigOverrides;
import software.amazon.awssdk.services.eks.model.NodegroupHealth;
import software.amazon.awssdk.services.eks.model.NodegroupScalingConfig;
import software.amazon.awssdk.services.eks.model.NodegroupUpdateConfig;
import software.amazon.awssdk.services.eks.model.WarmPoolConfig;

/** Maps managed node groups between the EKS API's types and Upshift's model. */
public final class NodegroupMapper {
    private static final AmiType UNKNOWN_AMI = new AmiType("UNKNOWN");

    private NodegroupMapper() {}

    public static Nodegroup nodegroup(software.amazon.awssdk.services.eks.model.Nodegroup answer) {
        String name = AwsFields.required(answer.nodegroupName(), "the name of a node group");
        String capacityType = answer.capacityTypeAsString();
        return new Nodegroup(
                name,
                AwsFields.constant(answer.statusAsString(), Status.UNKNOWN),
                AwsFields.required(answer.version(), KubeVersion::tryParse, "the version of node group " + name),
                answer.releaseVersion(),
                amiType(answer.amiTypeAsString(), answer.releaseVersion()),
                List.copyOf(answer.instanceTypes()),
                capacityType == null ? CapacityType.ON_DEMAND : AwsFields.constant(capacityType, CapacityType.UNKNOWN),
                List.copyOf(answer.subnets()),
                scaling(answer.scalingConfig()),
                updateConfig(answer.updateConfig()),
                template(name, answer.launchTemplate()),
                Map.copyOf(answer.labels()),
                answer.taints().stream()
                        // An unknown taint effect is assumed to keep pods off the node.
                        .map(taint -> new Taint(
                                AwsFields.text(taint.key()),
                                AwsFields.text(taint.value()),
                                AwsFields.constant(taint.effectAsString(), Taint.Effect.NO_SCHEDULE)))
                        .toList(),
                AwsFields.each(
                        answer.health(),
                        NodegroupHealth::issues,
                        issue -> AwsFields.issue(issue.codeAsString(), issue.message(), issue.resourceIds())));
    }

    public static GroupDetail detail(software.amazon.awssdk.services.eks.model.Nodegroup answer) {
        Map<String, String> tags = new TreeMap<>(answer.tags());
        var ssh = answer.remoteAccess();
        return new GroupDetail(
                AwsFields.text(answer.nodegroupName()),
                AwsFields.required(answer.nodeRole(), "the role of node group " + answer.nodegroupName()),
                tags,
                answer.diskSize(),
                ssh == null || ssh.ec2SshKey() == null
                        ? null
                        : new GroupDetail.RemoteAccess(ssh.ec2SshKey(), List.copyOf(ssh.sourceSecurityGroups())),
                answer.nodeRepairConfig() != null
                        && AwsFields.flag(answer.nodeRepairConfig().enabled()),
                repairLimits(answer.nodeRepairConfig()),
                warmPool(answer.warmPoolConfig()));
    }

    private static GroupDetail.@Nullable RepairLimits repairLimits(@Nullable NodeRepairConfig config) {
        if (config == null) {
            return null;
        }
        GroupDetail.RepairLimits limits = new GroupDetail.RepairLimits(
                config.maxUnhealthyNodeThresholdCount(),
                config.maxUnhealthyNodeThresholdPercentage(),
                config.maxParallelNodesRepairedCount(),
                config.maxParallelNodesRepairedPercentage(),
                config.nodeRepairConfigOverrides().stream()
                        .map(override -> new GroupDetail.RepairOverride(
                                override.nodeMonitoringCondition(),
                                override.nodeUnhealthyReason(),
                                override.minRepairWaitTimeMins(),
                                override.repairActionAsString()))
                        .toList());
        return limits.equals(GroupDetail.RepairLimits.NONE) ? null : limits;
    }

    public static GroupDetail.@Nullable WarmPool warmPool(@Nullable WarmPoolConfig config) {
        return config == null || !AwsFields.flag(config.enabled())
                ? null
                : new GroupDetail.WarmPool(
                        config.minSize(),
                        config.maxGroupPreparedCapacity(),
                        config.poolStateAsString(),
                        config.reuseOnScaleIn());
    }

    public static NodeRepairConfig request(GroupDetail.RepairLimits limits) {
        List<NodeRepairConfigOverrides> overrides = limits.nodeRepairConfigOverrides().stream()
                .map(override -> NodeRepairConfigOverrides.builder()
                        .nodeMonitoringCondition(override.nodeMonitoringCondition())
                        .nodeUnhealthyReason(override.nodeUnhealthyReason())
                        .minRepairWaitTimeMins(override.minRepairWaitTimeMins())
                        .repairAction(override.repairAction())
                        .build())
                .toList();
        return NodeRepairConfig.builder()
                .enabled(true)
                .maxUnhealthyNodeThresholdCount(limits.maxUnhealthyNodeThresholdCount())
                .maxUnhealthyNodeThresholdPercentage(limits.maxUnhealthyNodeThresholdPercentage())
                .maxParallelNodesRepairedCount(limits.maxParallelNodesRepairedCount())
                .maxParallelNodesRepairedPercentage(limits.maxParallelNodesRepairedPercentage())
                .nodeRepairConfigOverrides(overrides.isEmpty() ? null : overrides)
                .build();
    }

    public static WarmPoolConfig request(GroupDetail.WarmPool pool) {
        return WarmPoolConfig.builder()
                .enabled(true)
                .minSize(pool.minSize())
                .maxGroupPreparedCapacity(pool.maxGroupPreparedCapacity())
                .poolState(pool.poolState())
                .reuseOnScaleIn(pool.reuseOnScaleIn())
                .build();
    }

    public static NodegroupScalingConfig request(Nodegroup.Scaling sizes) {
        return NodegroupScalingConfig.builder()
                .minSize(sizes.min())
                .maxSize(sizes.max())
                .desiredSize(sizes.desired())
                .build();
    }

    /** EKS describes a template by id and name, but refuses a request that has both. */
    public static LaunchTemplateSpecification request(Nodegroup.Template template) {
        return LaunchTemplateSpecification.builder()
                .id(template.id())
                .version(Long.toString(template.version()))
                .build();
    }

    public static NodegroupUpdateConfig request(UpdateConfig config) {
        return NodegroupUpdateConfig.builder()
                .maxUnavailable(config.maxUnavailable())
                .maxUnavailablePercentage(config.maxUnavailablePercentage())
                .updateStrategy(
                        config.strategy() == UpdateConfig.Strategy.UNKNOWN
                                ? null
                                : config.strategy().name())
                .build();
    }

    public static software.amazon.awssdk.services.eks.model.Taint request(Taint taint) {
        return software.amazon.awssdk.services.eks.model.Taint.builder()
                .key(taint.key())
                .value(taint.value().isEmpty() ? null : taint.value())
                .effect(taint.effect().name())
                .build();
    }

    private static AmiType amiType(@Nullable String type, @Nullable String releaseVersion) {
        if (type != null) {
            return new AmiType(type);
        }
        return AwsFields.text(releaseVersion).startsWith("ami-") ? AmiType.CUSTOM : UNKNOWN_AMI;
    }

    private static Nodegroup.Scaling scaling(@Nullable NodegroupScalingConfig sizes) {
        if (sizes == null) {
            return new Nodegroup.Scaling(0, 0, 0);
        }
        return new Nodegroup.Scaling(
                AwsFields.number(sizes.minSize()),
                AwsFields.number(sizes.maxSize()),
                AwsFields.number(sizes.desiredSize()));
    }

    private static UpdateConfig updateConfig(@Nullable NodegroupUpdateConfig config) {
        if (config == null) {
            return UpdateConfig.EKS_DEFAULT;
        }
        String strategy = config.updateStrategyAsString();
        return new UpdateConfig(
                config.maxUnavailable(),
                config.maxUnavailablePercentage(),
                strategy == null
                        ? UpdateConfig.Strategy.DEFAULT
                        : AwsFields.constant(strategy, UpdateConfig.Strategy.UNKNOWN));
    }

    private static Nodegroup.@Nullable Template template(String group, @Nullable LaunchTemplateSpecification template) {
        if (template == null) {
            return null;
        }
        return new Nodegroup.Template(
                AwsFields.required(template.id(), "the id of the launch template of node group " + group),
                AwsFields.required(
                        template.version(),
                        AwsFields::wholeNumber,
                        "the launch template version of node group " + group));
    }
}
