package dev.upshift.port;

import dev.upshift.model.aws.GroupDetail;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.ec2.Machine;
import dev.upshift.model.aws.ec2.ScalingGroupSettings;
import dev.upshift.model.aws.ec2.SelfManagedGroup;
import dev.upshift.model.aws.ec2.TemplateDetail;
import dev.upshift.model.aws.ec2.TrafficSource;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The AWS calls for creating, replacing and deleting node groups, instances and Fargate profiles. */
public interface ComputePort {
    Optional<GroupDetail> groupDetail(String nodegroup);

    /** Empty if the node group is gone, or has no Auto Scaling group yet. */
    Optional<ScalingGroupSettings> scalingGroupSettings(String nodegroup);

    List<TemplateDetail> templateDetails(String templateId);

    List<Machine> unmanagedMachines();

    Optional<SelfManagedGroup> selfManagedGroup(String name);

    /** The addresses that the load balancer sends requests to. */
    Set<String> healthyTargets(String targetGroupArn);

    /** The status and health of {@code group} mean nothing here. Without a release, EKS takes its newest. */
    @Changes
    void createNodegroup(Nodegroup group, GroupDetail detail, RequestToken token);

    /** Auto Scaling registers the group's instances with it. Attaching it again does nothing. */
    @Changes
    void attach(String scalingGroup, TrafficSource source);

    /** EKS terminates the node group's nodes after five minutes, whatever runs on them. */
    @Changes
    void deleteNodegroup(String name);

    /** EKS deletes the profile's pods with it. */
    @Changes
    void deleteFargateProfile(String name);

    @Changes
    void configureSelfManagedGroup(String name, long templateVersion, int max, int desired);

    /** Unless the group shrinks, Auto Scaling launches another. */
    @Changes
    void terminate(String instanceId, boolean shrinks);
}
